#include "runtime/cancel.hpp"

#include "runtime/context.hpp"

#include <rostrum/error.hpp>

namespace rostrum::runtime {

bool cancelled() {
    const Context& context = Context::current();
    return context.cancelled && context.cancelled();
}

void throw_if_cancelled() {
    if (cancelled()) throw Cancelled();
}

} // namespace rostrum::runtime
