#include "graph/resources.hpp"

#include "graph/declare.hpp"

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

/// The text with each run of digits as one 9, so that "12:30:00" is "9:9:9".
std::string shape_of(std::string_view text) {
    std::string shape;
    for (const char letter : text) {
        const bool is_digit = letter >= '0' && letter <= '9';
        if (!is_digit || !shape.ends_with('9')) shape += is_digit ? '9' : letter;
    }
    return shape;
}

/// Slurm's shorter forms are refused, since it takes "2:00" for two minutes.
std::string slurm_time(const std::string& time) {
    const std::string shape = shape_of(time);
    const std::string count = time.substr(0, time.size() - 1);
    if (shape == "9:9:9" || shape == "9-9:9:9") return time;
    if (shape == "9m") return "0:" + count + ":00";
    if (shape == "9h") return count + ":00:00";
    if (shape == "9d") return count + "-00:00:00";
    throw UsageError(
        fmt::format("'time' must be like 30m, 12h, 2d, 1:30:00 or 1-12:00:00, not '{}'", time));
}

void check_memory(const std::string& memory) {
    const std::string shape = shape_of(memory);
    for (const char* sound : {"9M", "9G", "9T", "9MB", "9GB", "9TB"}) {
        if (shape == sound) return;
    }
    throw UsageError(fmt::format("'memory' must be like 500M or 16G, not '{}'", memory));
}

} // namespace

const registry::ParamSpecs& resource_specs() {
    using namespace declare;
    static const registry::ParamSpecs specs{
        integer("cores", "The job's cores, and so its threads.", {}, 1, 4096),
        text("memory", "Such as 500M or 16G."),
        text("time", "The time limit, such as 30m, 12h, 2d or 1:30:00."),
        integer("gpus", "How many GPUs.", {}, 0, 64),
        text("gpu_type", "Their kind, by the cluster's name for it."),
        text("partition", "The partition, or several with commas between."),
        text("account", "The account to charge."),
        text("qos", "The quality of service."),
        text("constraint", "The features that the machine must have.")};
    return specs;
}

Value parse_resources(const Value& written) {
    const Value checked = registry::check_params(resource_specs(), written);
    Value asked = Value::object();
    for (const std::string& name : checked.keys()) {
        if (checked[name].is_null()) continue;
        asked[name] = name == "time" ? slurm_time(checked[name].text()) : checked[name];
        if (name == "memory") check_memory(checked[name].text());
    }
    return asked;
}

Value merge_resources(const Value& of_graph, const Value& of_node) {
    Value merged = of_graph;
    for (const std::string& name : of_node.keys()) merged[name] = of_node[name];
    return merged;
}

} // namespace rostrum::graph
