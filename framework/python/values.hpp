#pragma once

#include <rostrum/value.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

/// Conversions between Python's objects and the library's. The caller holds the GIL.
namespace rostrum::python {

namespace nb = nanobind;

using Table = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// Bytes that are not UTF-8, as in some file names, survive both ways.
nb::str to_str(std::string_view text);
/// Takes a `str` or a path.
std::string text_of(nb::handle text);

nb::object to_python(const Value& value);
Value value_of(nb::handle object);
/// Takes bytes that hold doubles.
std::vector<double> numbers_of(nb::handle bytes);

template <class Range, class Convert> nb::list to_list(const Range& items, Convert convert) {
    nb::list list;
    for (const auto& item : items) list.append(convert(item));
    return list;
}

template <class Item> nb::list move_to_list(std::vector<Item> items) {
    nb::list list;
    for (Item& item : items) list.append(std::move(item));
    return list;
}

template <class Item, class Convert>
std::vector<Item> vector_of(nb::handle items, Convert convert) {
    std::vector<Item> all;
    for (const nb::handle item : items) all.emplace_back(convert(item));
    return all;
}

template <class Item> nb::bytes to_bytes(std::span<const Item> items) {
    return nb::bytes(items.data(), items.size_bytes());
}

} // namespace rostrum::python
