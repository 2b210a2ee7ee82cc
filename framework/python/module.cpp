#include "python/calls.hpp"
#include "python/pieces.hpp"

namespace rostrum::python {
namespace {

template <class Thrown> void raise_as(const std::exception_ptr& thrown, void* type) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Thrown& error) {
        PyErr_SetObject(static_cast<PyObject*>(type), to_str(error.what()).ptr());
    }
}

/// nanobind's own translator would lose a message that is not UTF-8.
template <class Thrown>
nb::handle bind_error(nb::module_& module, const std::string& name, const char* doc,
                      nb::handle bases) {
    PyObject* type =
        PyErr_NewExceptionWithDoc(("rostrum." + name).c_str(), doc, bases.ptr(), nullptr);
    if (!type) throw nb::python_error();
    module.attr(name.c_str()) = nb::handle(type);
    nb::register_exception_translator(raise_as<Thrown>, type);
    return type;
}

} // namespace
} // namespace rostrum::python

NB_MODULE(_core, module) {
    using namespace rostrum::python;
    // A notebook or a daemon thread may well hold a judge when Python exits.
    nb::set_leak_warnings(false);
    module.attr("version") = ROSTRUM_VERSION;
    const nb::handle error =
        bind_error<rostrum::Error>(module, "Error", "The work failed.", PyExc_RuntimeError);
    bind_error<rostrum::UsageError>(module, "UsageError", "A call, graph or parameter is wrong.",
                                    nb::make_tuple(error, nb::handle(PyExc_ValueError)));
    bind_pieces(module);
    bind_calls(module);
}
