#pragma once

#include <rostrum/value.hpp>

/// Conversions between `Value` and nlohmann's JSON types, for plugins that use that library.
namespace rostrum {

template <class Json> Json as_json(const Value& value) {
    switch (value.type()) {
    case Value::Type::boolean: return value.boolean();
    case Value::Type::integer: return value.integer();
    case Value::Type::number: return value.number();
    case Value::Type::text: return value.text();
    case Value::Type::list:
    case Value::Type::numbers: {
        Json list = Json::array();
        for (const Value& item : value.items()) list.push_back(as_json<Json>(item));
        for (const double number : value.packed()) {
            list.push_back(std::isfinite(number) ? Json(number) : Json());
        }
        return list;
    }
    case Value::Type::object: {
        Json object = Json::object();
        for (std::size_t i = 0; i < value.size(); ++i) {
            object[value.keys()[i]] = as_json<Json>(value.items()[i]);
        }
        return object;
    }
    default: return Json();
    }
}

template <class Json> Value as_value(const Json& json) {
    if (json.is_boolean()) return json.template get<bool>();
    if (json.is_number_integer()) return json.template get<std::int64_t>();
    if (json.is_number()) return json.template get<double>();
    if (json.is_string()) return json.template get<std::string>();
    if (json.is_null()) return {};
    Value made = json.is_array() ? Value::list() : Value::object();
    for (auto item = json.begin(); item != json.end(); ++item) {
        if (json.is_array()) {
            made.push_back(as_value(*item));
        } else {
            made[item.key()] = as_value(*item);
        }
    }
    return made;
}

} // namespace rostrum
