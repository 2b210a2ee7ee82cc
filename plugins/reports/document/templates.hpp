#pragma once

#include <rostrum/value.hpp>

#include <string>

namespace rostrum::reports {

/// Fills a template of `assets/`. Every string in `data` is escaped for the template's language,
/// which its extension tells, except under a key that ends in `_markup`. In a template,
/// `asset("name")` gives another file as it is.
std::string render(const std::string& name, const Value& data);

} // namespace rostrum::reports
