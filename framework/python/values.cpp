#include "python/values.hpp"

#include <cstring>

namespace rostrum::python {
namespace {

nb::object checked(PyObject* made) {
    if (!made) throw nb::python_error();
    return nb::steal(made);
}

} // namespace

nb::str to_str(std::string_view text) {
    return nb::borrow<nb::str>(checked(PyUnicode_DecodeUTF8(
        text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape")));
}

std::string text_of(nb::handle text) {
    const nb::object path = checked(PyOS_FSPath(text.ptr()));
    const auto bytes = nb::borrow<nb::bytes>(
        checked(PyUnicode_AsEncodedString(path.ptr(), "utf-8", "surrogateescape")));
    return {bytes.c_str(), bytes.size()};
}

nb::object to_python(const Value& value) {
    switch (value.type()) {
    case Value::Type::null: return nb::none();
    case Value::Type::boolean: return nb::bool_(value.boolean());
    case Value::Type::integer: return nb::int_(value.integer());
    case Value::Type::number: return nb::float_(value.number());
    case Value::Type::text: return to_str(value.text());
    case Value::Type::list: return to_list(value.items(), to_python);
    case Value::Type::numbers: return to_list(value.packed(), to_python);
    case Value::Type::object: break;
    }
    nb::dict members;
    for (std::size_t i = 0; i < value.keys().size(); ++i)
        members[to_str(value.keys()[i])] = to_python(value.items()[i]);
    return members;
}

Value value_of(nb::handle object) {
    if (object.is_none()) return {};
    if (nb::isinstance<nb::bool_>(object)) return nb::cast<bool>(object);
    if (std::int64_t whole = 0; nb::try_cast(object, whole, false)) return whole;
    if (double number = 0; nb::try_cast(object, number, false) && std::isfinite(number))
        return number;
    if (nb::isinstance<nb::str>(object) || nb::hasattr(object, "__fspath__"))
        return text_of(object);
    if (nb::isinstance<nb::dict>(object)) {
        Value members = Value::object();
        for (const auto& [key, item] : nb::borrow<nb::dict>(object))
            members[text_of(key)] = value_of(item);
        return members;
    }
    if (nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object))
        return vector_of<Value>(object, value_of);
    // NumPy's and PyTorch's numbers and arrays turn into Python's own.
    if (nb::hasattr(object, "tolist")) return value_of(object.attr("tolist")());
    throw UsageError(text_of(nb::repr(object)) + " cannot be the value of a parameter");
}

std::vector<double> numbers_of(nb::handle bytes) {
    const auto given = nb::cast<nb::bytes>(bytes);
    std::vector<double> numbers(given.size() / sizeof(double));
    if (!numbers.empty())
        std::memcpy(numbers.data(), given.data(), std::span(numbers).size_bytes());
    return numbers;
}

} // namespace rostrum::python
