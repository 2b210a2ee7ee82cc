#include "document/templates.hpp"

#include <map>

#include <inja/inja.hpp>

#include "document/assets.hpp"
#include "text/escape.hpp"

namespace rostrum::reports {
namespace {

inja::json escaped(const Value& value, Language language) {
    if (value.is_text()) return escape(value.text(), language);
    if (value.type() == Value::Type::boolean) return value.boolean();
    if (value.type() == Value::Type::integer) return value.integer();
    if (value.is_number()) return value.number();
    auto made = value.is_object() ? inja::json::object() : inja::json::array();
    for (std::size_t i = 0; const Value& item : value.items()) {
        if (!value.is_object()) {
            made.push_back(escaped(item, language));
            continue;
        }
        const std::string& key = value.keys()[i++];
        made[key] = key.ends_with("_markup") ? inja::json(item.text()) : escaped(item, language);
    }
    return made;
}

Language language_of(const std::string& name) {
    if (name.ends_with(".tex")) return Language::latex;
    return name.ends_with(".md") ? Language::markdown : Language::xml;
}

class ParsedTemplate {
public:
    explicit ParsedTemplate(const std::string& name) : language_(language_of(name)) {
        environment_.set_trim_blocks(true);
        environment_.set_lstrip_blocks(true);
        environment_.set_line_statement("\x01"); // The default, ##, is a heading in Markdown.
        if (language_ == Language::latex) {
            environment_.set_expression("<<", ">>");
            environment_.set_statement("<%", "%>");
            environment_.set_comment("<#", "#>");
        }
        environment_.add_callback("asset", 1, [](const inja::Arguments& arguments) {
            return inja::json(asset(arguments[0]->get_ref<const std::string&>()));
        });
        template_ = environment_.parse(asset(name));
    }

    std::string render(const Value& data) {
        return environment_.render(template_, escaped(data, language_));
    }

private:
    Language language_;
    inja::Environment environment_;
    inja::Template template_;
};

} // namespace

std::string render(const std::string& name, const Value& data) {
    thread_local std::map<std::string, ParsedTemplate> parsed;
    return parsed.try_emplace(name, name).first->second.render(data);
}

} // namespace rostrum::reports
