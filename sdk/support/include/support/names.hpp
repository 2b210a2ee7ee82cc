#pragma once

#include <rostrum/error.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace rostrum {

/// "unknown WHAT 'name'", with the nearest of `valid` and, if they are few, all of them.
UsageError unknown_name(std::string_view what, std::string_view name,
                        const std::vector<std::string>& valid);

/// The parts of "a, b,c", without empty ones.
std::vector<std::string> split_commas(std::string_view text);

/// Runs `body`, and puts `context` in front of the message of what it throws.
template <class Body> decltype(auto) with_context(const std::string& context, Body body) {
    try {
        return body();
    } catch (const Cancelled&) {
        throw;
    } catch (const UsageError& error) {
        throw UsageError(context + ": " + error.what());
    } catch (const std::exception& error) {
        throw Error(context + ": " + error.what());
    }
}

} // namespace rostrum
