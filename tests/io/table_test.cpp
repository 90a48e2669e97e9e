#include "io/tables/user_table.hpp"

#include <boost/test/unit_test.hpp>

#include "core/random.hpp"
#include "core/text.hpp"
#include "tests/support/command.hpp"
#include "tests/support/tables.hpp"

namespace looknext {
namespace {

using namespace std::string_literals;

std::string shown(const UserTable& table) {
    return join(test::joined_lines(table.cells, "|"), "/");
}

struct Files {
    test::ScratchFolder folder;

    UserTable table(std::string_view content) const {
        return read_table(folder.write("table.csv", content));
    }
    std::string read(std::string_view content) const { return shown(table(content)); }
    bool refuses(std::string_view content, std::string_view cause) const {
        return test::contains(test::input_error_of([&] { table(content); }), cause);
    }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(table_test, Files)

BOOST_AUTO_TEST_CASE(every_way_to_save_a_table_gives_the_same_cells) {
    for (const std::string content : {
             "name,size,n\nred,1.5,2\nblue,-0.25,\n",
             "name;size;n\r\nred;1,5;2\r\nblue;-0,25;",
             "name\tsize\tn\rred\t1,5\t2\rblue\t\u22120,25\tNA\r",
             "\uFEFF\"name\",\"size\",\"n\"\n\"red\",\"1,5\",\"2\"\n\"blue\",\"-0,25\",\"\"\n",
             "name,size,n,\nred,1.5,2,\nblue,-0.25,,\n",
             "name,size,n\nred,1.5,2,\nblue,-0.25\n",
             "\nname , size, n\n\n,,\n red ,1.5\u00A0,2\n  \nblue,-0.25,\n,,\n",
             "Pilot, March\nby us, for us\nname;size;n\nred;1,5;2\nblue;-0,25;\n",
             "Pilot,,\n,,\nname,size,n\nred,1.5,2\nblue,-0.25,\n",
             "Date:,2 May\nname,size,n\nred,1.5,2\nblue,-0.25,\n",
             "# a, b, c\nname,size,n\nred,1.5,2\nblue,-0.25,\n",
             "name,size,n\nred,1.5,2\nblue,-0.25,\n\nSizes are in degrees.\nEnd\n",
             "sep=;\nname;size;n\nred;1.5;2\nblue;-0.25;\n",
             ",name,size,Unnamed: 3,n\n0,red,1.5,x,2\n1,blue,-0.25,,\n",
             "name,size,n\nred,1.5,2\nname,size,n\nblue,-0.25,\n",
         }) {
        BOOST_TEST(read(content) == "name|size|n/red|1.5|2/blue|-0.25|", content);
    }
}

BOOST_AUTO_TEST_CASE(row_names_units_and_totals_are_no_data) {
    for (const std::string content : {
             "\"name\" \"size\" \"n\"\n\"1\" \"red one\" 1.5 2\n\"4\" \"blue\" 2.5 6\n",
             "name\tsize\tn\n1\tred one\t1.5\t2\n2\tblue\t2.5\t6\n",
             "\"name\",\"size\",\"n\"\n\"a\",\"red one\",1.5,2\n\"b\",\"blue\",2.5,6\n",
             "name,size,n\n,[deg],ms\nred one,1.5,2\nblue,2.5,6\n",
             "name,size,n\nred one,1.5,2\nblue,2.5,6\nTotal,4,8\nMean:,2,4\nSD,0.7,2.8\n",
             "name;size;n\nred one;1,5;2\nblue;2,5;6\n\nGesamt;;8\n",
             "name,size,n\nred one,1.5,2\nblue,2.5,6\n,4,8\n",
         }) {
        BOOST_TEST(read(content) == "name|size|n/red one|1.5|2/blue|2.5|6", content);
    }
    BOOST_TEST(read("n,ms\n1,200\n2,300\nAverage,99\n") == "n|ms/1|200/2|300");
    BOOST_TEST(read("word,n\nsum,3\ncat,3\nmean,3\ntotal,5\n") ==
               "word|n/sum|3/cat|3/mean|3/total|5");
    BOOST_TEST(read("who,n\n1,3\n2,5\nSD,4\n") == "who|n/1|3/2|5/SD|4");
    BOOST_TEST(read("key,word\ns,left\n1,right\n") == "key|word/s|left/1|right");
    BOOST_TEST(read("trial,x\n1,5,\n2,6,\n3,7,\n") == "trial|x/1|5/2|6/3|7");
    BOOST_TEST(refuses("x,note\n1,5,\n2,6,\n3,7,\n", "row names"));
}

BOOST_AUTO_TEST_CASE(utf16_and_gzip_are_decoded) {
    BOOST_TEST(read("\xFF\xFEx\0\t\0\xE9\0\r\0\n\0001\0\t\0002\0"s) == "x|é/1|2");
    BOOST_TEST(read("\xFE\xFF\0x\0\t\0\xE9\0\n\0001\0\t\0002"s) == "x|é/1|2");
    const std::string packed = run_process({"gzip"}, "\uFEFFa,b\n1,2\n").output;
    BOOST_TEST(read(packed) == "a|b/1|2");
    BOOST_TEST(refuses(packed.substr(0, packed.size() - 6), "cut short"));
}

BOOST_AUTO_TEST_CASE(one_column) {
    BOOST_TEST(read("size\n1,5\n2,5\n") == "size/1.5/2.5");
    BOOST_TEST(read("size\n1\n2,5\n3\n") == "size/1/2.5/3");
    BOOST_TEST(read("picture,\na.png,\nb.png,\n") == "picture/a.png/b.png");
    BOOST_TEST(read("word\nyes\nwell, no\nno\n") == "word/yes/well, no/no");
    BOOST_TEST(read("Sizes\n\nsize\n1\n2\n") == "size/1/2");
}

BOOST_AUTO_TEST_CASE(text_stays_text) {
    BOOST_TEST(read("Col1,Col 2\n007,\"[1, 2]\"\n") == "Col1|Col 2/007|[1, 2]");
    BOOST_TEST(read("a;b\n1,2;x\nleft;NA\n") == "a|b/1,2|x/left|NA");
    BOOST_TEST(read("a,b\n\"1,2\",0.5\n") == "a|b/1,2|0.5");
    BOOST_TEST(read("a,b\nx;y,1\nz;w,2\n") == "a|b/x;y|1/z;w|2");
    BOOST_TEST(read(R"("a","b")"
                    "\n"
                    R"("[\"x\", \"y\"]","2")") == R"(a|b/["x", "y"]|2)");
    BOOST_TEST(read("w\tn\n\"So\t1\nsaid\"\t2\n") == "w|n/\"So|1/said\"|2");
}

BOOST_AUTO_TEST_CASE(lines_and_notes_point_into_the_file) {
    const UserTable result = table("Title\n\na,b,\n\"x\ny\",1,note\n\nz,2,\n");
    BOOST_TEST(result.lines.at(0) == 4);
    BOOST_TEST(result.lines.at(1) == 7);
    BOOST_TEST(test::contains(result.notes.at(0), ":1: passed over 'Title'"));
    BOOST_TEST(test::contains(result.notes.at(1), "column 3"));
}

BOOST_AUTO_TEST_CASE(thousands_are_read_only_where_there_is_no_doubt) {
    BOOST_TEST(read("a;b\n1.234,5;1,250\n") == "a|b/1234.5|1.250");
    BOOST_TEST(read("a,b\n\"1,234.5\",1.250\n") == "a|b/1234.5|1.250");
    BOOST_TEST(refuses("a,b\n\"1,234\",2\n", ":2: a = '1,234': the mark may stand"));
    BOOST_TEST(refuses("a;b\n1.234;2,5\n", ":2: a = '1.234': the mark may stand"));
}

BOOST_AUTO_TEST_CASE(faults_are_named) {
    BOOST_TEST(refuses("", "empty"));
    BOOST_TEST(refuses("1,2\n3,4\n", "column names"));
    BOOST_TEST(refuses("a,b,a\n1,2,3\n", "two columns are named 'a'"));
    BOOST_TEST(refuses("a,b\n1,2\n1,5,2\n", ":3: 3 cells"));
    BOOST_TEST(refuses("a,b\n1,2\n\"x,2\n3,4\n", ":3: a quote"));
    BOOST_TEST(refuses("a,b\ngr\xFCn,2\n", "not UTF-8"));
    BOOST_TEST(refuses("\xD0\xCF\x11\xE0\0\0"s, ".xls"));
    BOOST_TEST(refuses("PK\3\4 broken", "XLSX"));
}

BOOST_AUTO_TEST_CASE(a_workbook_gives_its_values_and_not_their_rounded_look) {
    const std::string space =
        R"( xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main")";
    folder.write(
        "[Content_Types].xml",
        R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>)");
    folder.write(
        "xl/workbook.xml",
        "<workbook" + space + R"(><sheets><sheet name="S" sheetId="1"/></sheets></workbook>)");
    folder.write("xl/styles.xml",
                 "<styleSheet" + space +
                     R"(><cellXfs><xf numFmtId="0"/><xf numFmtId="2"/></cellXfs></styleSheet>)");
    folder.write("xl/worksheets/sheet1.xml",
                 "<worksheet" + space +
                     R"(><sheetData><row r="1">)"
                     R"(<c r="A1" t="inlineStr"><is><t>a</t></is></c>)"
                     R"(<c r="B1" t="inlineStr"><is><t>b</t></is></c></row><row r="2">)"
                     R"(<c r="A2" s="1"><v>11.125</v></c><c r="B2"><v>1.1000000000000001</v></c>)"
                     "</row></sheetData></worksheet>");
    BOOST_REQUIRE(run_process({"cmake", "-E", "chdir", folder.path(), "cmake", "-E", "tar", "c",
                               "t.xlsx", "--format=zip", "[Content_Types].xml", "xl"})
                      .status == 0);
    BOOST_TEST(shown(read_table(folder / "t.xlsx")) == "a|b/11.125|1.1");
}

BOOST_AUTO_TEST_CASE(random_tables_longer_than_a_buffer_come_back) {
    const std::vector<std::string> words{"é", "a;b", "c,d", "e\tf", "\"g\" h", "", "日本"};
    for (const char separator : {',', ';', '\t'}) {
        RandomStream random(1, 0, separator, "table");
        std::string content = fmt::format("n{0}text\r\n", separator);
        std::string expected = "n|text";
        for (int row = 0; row < 30000; ++row) {
            const std::string& word = words[random.below(words.size())];
            content +=
                fmt::format("{}{}\"{}\"\r\n", row, separator, join(split(word, '"'), "\"\""));
            expected += fmt::format("/{}|{}", row, word);
        }
        const UserTable result = table(content);
        BOOST_TEST((shown(result) == expected));
        BOOST_TEST(result.lines.back() == 30001);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace looknext
