#define BOOST_TEST_MODULE looknext
#include <boost/test/unit_test.hpp>
