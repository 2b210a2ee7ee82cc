#pragma once

#include <rostrum/param.hpp>

#include <deque>

/// Carries `param` declarations out through the C interface, and their values back in.
namespace rostrum::detail {

template <class T> struct ParamType {
    static constexpr bool is_list = false;
    static constexpr int code = std::is_same_v<T, bool>       ? ROSTRUM_BOOL
                                : std::is_integral_v<T>       ? ROSTRUM_INTEGER
                                : std::is_floating_point_v<T> ? ROSTRUM_NUMBER
                                                              : ROSTRUM_TEXT;
    static T read(const Value& value) {
        if constexpr (code == ROSTRUM_BOOL) {
            return value.boolean();
        } else if constexpr (code == ROSTRUM_INTEGER) {
            if (!std::in_range<T>(value.integer())) throw Error("the number is out of range");
            return static_cast<T>(value.integer());
        } else if constexpr (code == ROSTRUM_NUMBER) {
            return static_cast<T>(value.number());
        } else {
            return value.text();
        }
    }
};

template <class T> struct ParamType<std::optional<T>> : ParamType<T> {
    static std::optional<T> read(const Value& value) {
        return value.is_null() ? std::nullopt : std::optional(ParamType<T>::read(value));
    }
};

template <class T> struct ParamType<std::vector<T>> : ParamType<T> {
    static constexpr bool is_list = true;
    static std::vector<T> read(const Value& value) {
        std::vector<T> all;
        for (const Value& item : value.items()) all.push_back(ParamType<T>::read(item));
        for (const double number : value.packed()) all.push_back(ParamType<T>::read(number));
        return all;
    }
};

template <class Owner, class Visit> void for_each_param(const Visit& visit) {
    if constexpr (requires { Owner::params; }) {
        std::apply([&](const auto&... each) { (visit(each), ...); }, Owner::params);
    }
}

/// Builds `Owner` from checked values, and lets its `check()` refuse a combination of them.
template <class Owner> Owner with_params(const Value& values) {
    Owner owner{};
    try {
        for_each_param<Owner>([&]<class Base, class T>(const Param<Base, T>& param) {
            if (const Value* value = values.find(param.name)) {
                try {
                    owner.*param.member = ParamType<T>::read(*value);
                } catch (const Error& error) {
                    throw Error(std::string(param.name) + ": " + error.what());
                }
            }
        });
        if constexpr (requires { owner.check(); }) owner.check();
    } catch (const std::exception& error) {
        throw UsageError(error.what());
    }
    return owner;
}

/// Owns the C descriptions of a type's parameters.
class ParamTable {
public:
    template <class Owner> static const ParamTable& of() {
        static const ParamTable table(std::type_identity<Owner>{});
        return table;
    }

    std::vector<const rostrum_param*> pointers;

private:
    template <class Owner> explicit ParamTable(std::type_identity<Owner> /*owner*/) {
        const Owner defaults{};
        for_each_param<Owner>([&]<class Base, class T>(const Param<Base, T>& param) {
            constexpr int code = ParamType<T>::code;
            auto& presets = presets_.emplace_back();
            for (const auto& preset : std::span(param.presets).first(param.preset_count)) {
                const Value value = preset.text            ? Value(preset.text)
                                    : code == ROSTRUM_BOOL ? Value(preset.number != 0)
                                                           : Value(preset.number);
                presets.push_back({preset.profile, keep(value)});
            }
            pointers.push_back(&params_.emplace_back(rostrum_param{
                sizeof(rostrum_param), param.name, param.help, code, keep(defaults.*param.member),
                param.has_range, param.min, param.max, param.allowed, ParamType<T>::is_list,
                param.is_path, param.is_input, presets.data(), presets.size(), param.is_per_run}));
        });
    }

    rostrum_value keep(Value value) {
        return *views_.emplace_back(values_.emplace_back(std::move(value))).get();
    }

    std::deque<Value> values_;
    std::deque<AbiValue> views_;
    std::deque<std::vector<rostrum_preset>> presets_;
    std::deque<rostrum_param> params_;
};

} // namespace rostrum::detail
