#pragma once

#include "kit/state_field.hpp"

#include <rostrum/detail/params.hpp>

/// A model stores the shape of its network, so that no later change of a default can break it. A
/// shape is a struct whose `params` list each field, with the range that training can give it, and
/// whose optional `check()` throws if they do not go together.
namespace rostrum::generators {

/// Training puts this in the model's state, under "architecture".
template <class Shape> Value store_architecture(const Shape& shape) {
    Value stored = Value::object();
    detail::for_each_param<Shape>(
        [&](const auto& field) { stored[field.name] = shape.*field.member; });
    return stored;
}

/// Refuses a missing or impossible field by its name. `load_weights` then holds the weights to it.
template <class Shape>
Shape load_architecture(const Value& state, std::string_view key = "architecture") {
    const StateField stored = StateField(state)[key];
    Shape shape{};
    detail::for_each_param<Shape>([&]<class Base, class T>(const Param<Base, T>& field) {
        const StateField value = stored[field.name];
        if constexpr (std::is_same_v<T, bool>) {
            shape.*field.member = value.boolean();
        } else if constexpr (std::is_integral_v<T>) {
            shape.*field.member = static_cast<T>(
                value.integer(static_cast<int>(field.min), static_cast<int>(field.max)));
        } else if constexpr (std::is_floating_point_v<T>) {
            shape.*field.member = static_cast<T>(value.number(field.min, field.max));
        } else {
            shape.*field.member = value.choice(field.allowed);
        }
    });
    if constexpr (requires { shape.check(); }) {
        try {
            shape.check();
        } catch (const std::exception& error) {
            stored.reject(std::string("a network that can be built, and ") + error.what());
        }
    }
    return shape;
}

} // namespace rostrum::generators
