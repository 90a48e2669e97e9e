#include <cmath>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "experiments/file/node.hpp"

namespace looknext {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Node& node) {
    if (const auto* table = node.as<Node::Table>()) {
        Json object = Json::object();
        for (const auto& [key, value] : *table) {
            object[key] = json_of(value);
        }
        return object;
    }
    if (const auto* list = node.as<Node::List>()) {
        Json array = Json::array();
        for (const Node& element : *list) {
            array.push_back(json_of(element));
        }
        return array;
    }
    if (const auto* number = node.as<double>()) {
        if (!std::isfinite(*number)) {
            return node.text();
        }
        return *number == std::floor(*number) && std::abs(*number) <= 0x1p53
                   ? Json(std::lround(*number))
                   : Json(*number);
    }
    if (const auto* flag = node.as<bool>()) {
        return *flag;
    }
    return node.as<std::string>() != nullptr ? Json(node.text()) : Json();
}

Node node_of(const Json& json, const Source* source, int depth) {
    Node node{{}, source};
    if (depth > max_nesting) {
        throw InputError("{}: nested deeper than the limit of {} levels", node.place(),
                         max_nesting);
    }
    if (json.is_object()) {
        auto& table = node.value.emplace<Node::Table>();
        for (auto entry = json.begin(); entry != json.end(); ++entry) {
            table.push_back({entry.key(), node_of(entry.value(), source, depth + 1)});
        }
    } else if (json.is_array()) {
        auto& list = node.value.emplace<Node::List>();
        for (const Json& element : json) {
            list.push_back(node_of(element, source, depth + 1));
        }
    } else if (json.is_boolean()) {
        node.value = json.get<bool>();
    } else if (json.is_number()) {
        node.value = json.get<double>();
    } else if (json.is_string()) {
        node.value = json.get<std::string>();
    }
    return node;
}

}  // namespace

Node parse_json(std::string_view text, const Source* source) {
    try {
        return node_of(Json::parse(text), source, 0);
    } catch (const Json::exception& error) {
        throw InputError("{}: {}", source->name, error.what());
    }
}

std::string to_json(const Node& node) {
    return json_of(node).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace looknext
