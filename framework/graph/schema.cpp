#include "graph/schema.hpp"

#include "graph/catalogue.hpp"
#include "graph/description.hpp"
#include "graph/resources.hpp"

namespace rostrum::graph {
namespace {

Value closed_object(Value properties, const std::vector<std::string>& required = {}) {
    return Value::object({{"type", "object"},
                          {"properties", std::move(properties)},
                          {"required", required},
                          {"additionalProperties", false}});
}

Value array_of(const Value& item) {
    return Value::object({{"type", "array"}, {"items", item}});
}

Value one_or_many(const Value& item) {
    return Value::object({{"anyOf", Value::list({item, array_of(item)})}});
}

Value param_schema(const registry::ParamSpec& spec) {
    Value item = Value::object();
    const Value type = registry::to_value({spec})[spec.name]["type"];
    if (spec.type != Value::Type::null)
        item["type"] = spec.type == Value::Type::text ? Value::list({type, "number"}) : type;
    if (!spec.choices.empty()) item["enum"] = spec.choices;
    if (spec.range) {
        item["minimum"] = spec.range->first;
        item["maximum"] = spec.range->second;
    }
    Value schema = spec.is_list ? one_or_many(item) : item;
    schema["description"] = spec.help;
    if (!spec.fallback.is_null()) schema["default"] = spec.fallback;
    return schema;
}

Value node_rule(const NodeType& type, const Installation& installation) {
    Value ports = Value::object();
    std::vector<std::string> required;
    for (const Port& port : type.inputs) {
        ports[port.name] = one_or_many(Value::object({{"type", "string"}}));
        if (!port.is_optional) required.push_back(port.name);
    }
    Value params = Value::object();
    Value sweep = Value::object();
    const auto offer = [&](const registry::ParamSpecs& specs) {
        for (const auto& spec : specs) {
            // Generators may share a name and differ in its range, so any of their forms will do.
            const Value schema = param_schema(spec);
            params[spec.name]["description"] = spec.help;
            params[spec.name]["anyOf"].push_back(schema);
            sweep[spec.name] = array_of(params[spec.name]);
        }
    };
    offer(type.params);
    for (const auto& plugin : installation.plugins.all()) {
        if (type.takes_sample_params) offer(plugin.sample_params);
    }
    Value rule;
    rule["if"]["properties"]["use"]["const"] = type.name;
    rule["then"]["properties"] = Value::object({{"in", closed_object(ports, required)},
                                                {"params", closed_object(params)},
                                                {"sweep", closed_object(sweep)}});
    if (!type.can_be_job) rule["then"]["properties"]["resources"] = false;
    if (!required.empty()) rule["then"]["required"] = Value::list({"in"});
    return rule;
}

} // namespace

Value graph_schema(const Installation& installation) {
    const Value any_object = Value::object({{"type", "object"}});
    Value resources = Value::object();
    for (const auto& spec : resource_specs()) resources[spec.name] = param_schema(spec);
    Value node = closed_object(Value::object({{"in", any_object},
                                              {"params", any_object},
                                              {"sweep", any_object},
                                              {"resources", closed_object(resources)}}),
                               {"use"});
    for (const NodeType& type : catalogue(installation)) {
        node["properties"]["use"]["anyOf"].push_back(
            Value::object({{"const", type.name}, {"description", type.summary}}));
        node["allOf"].push_back(node_rule(type, installation));
    }
    Value schema = closed_object(
        Value::object(
            {{"$schema", Value::object({{"type", "string"}})},
             {"format", Value::object({{"const", graph_format}})},
             {"seed", Value::object({{"type", "integer"}, {"minimum", 0}})},
             {"resources", closed_object(resources)},
             {"nodes", Value::object({{"type", "object"}, {"additionalProperties", node}})}}),
        {"nodes"});
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    schema["title"] = "Rostrum graph";
    return schema;
}

} // namespace rostrum::graph
