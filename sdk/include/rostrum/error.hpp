#pragma once

#include <rostrum/abi.h>

#include <stdexcept>
#include <string>

namespace rostrum {

/// The work failed. Any other exception that leaves a plugin means the same.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The call, the graph or a parameter is wrong. The program exits with 2.
struct UsageError : Error {
    using Error::Error;
};

struct Cancelled : Error {
    Cancelled() : Error("interrupted") {}
};

/// Runs `body` on the near side of the C boundary, which no exception may cross.
template <class Body> rostrum_status to_status(Body&& body) noexcept {
    const auto failure = [](int code, const char* what) {
        thread_local std::string message;
        message = what;
        return rostrum_status{code, message.c_str()};
    };
    try {
        body();
        return {ROSTRUM_OK, nullptr};
    } catch (const Cancelled& error) {
        return failure(ROSTRUM_CANCELLED, error.what());
    } catch (const UsageError& error) {
        return failure(ROSTRUM_BAD_PARAMETER, error.what());
    } catch (const std::exception& error) {
        return failure(ROSTRUM_FAILED, error.what());
    } catch (...) {
        return failure(ROSTRUM_FAILED, "it threw something that is not a std::exception");
    }
}

/// The reverse of `to_status`. `context` goes in front of the message.
inline void throw_if_failed(rostrum_status status, const std::string& context = {}) {
    if (status.code == ROSTRUM_OK) return;
    if (status.code == ROSTRUM_CANCELLED) throw Cancelled();
    const std::string message = context + (status.message ? status.message : "no reason given");
    if (status.code == ROSTRUM_BAD_PARAMETER) throw UsageError(message);
    throw Error(message);
}

} // namespace rostrum
