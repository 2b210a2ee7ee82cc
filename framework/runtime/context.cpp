#include "runtime/context.hpp"

namespace rostrum::runtime {
namespace {

thread_local const Context* context_of_thread = nullptr;

} // namespace

const Context& Context::current() {
    static const Context bare;
    return context_of_thread ? *context_of_thread : bare;
}

Scope::Scope(const Context& context) : outer_(context_of_thread) {
    if (context.on_enter) context.on_enter();
    context_of_thread = &context;
}

Scope::~Scope() {
    context_of_thread = outer_;
}

} // namespace rostrum::runtime
