#include "members.hpp"
#include "survey_members.hpp"

#include <boost/mp11/algorithm.hpp>

namespace rostrum::results {
namespace {

namespace describe = boost::describe;

template <class T, template <class...> class Template> constexpr bool is_a = false;
template <template <class...> class Template, class... Args>
constexpr bool is_a<Template<Args...>, Template> = true;

/// Calls `visit(name, pointer)` for each described member of `T` and of its bases.
template <class T> void for_each_member(const auto& visit) {
    using Members = describe::describe_members<T, describe::mod_public | describe::mod_inherited>;
    boost::mp11::mp_for_each<Members>([&](auto member) { visit(member.name, member.pointer); });
}

template <class T> bool has_member(std::string_view key) {
    bool found = false;
    for_each_member<T>([&](std::string_view name, auto) { found = found || name == key; });
    return found;
}

class TreeWriter {
public:
    template <class T> Value write(const T& item) {
        if constexpr (std::is_enum_v<T>) {
            return name_of(item);
        } else if constexpr (describe::has_describe_members<T>::value) {
            return write_members<T>(item);
        } else {
            return item;
        }
    }
    template <class T> Value write(const std::vector<T>& items) {
        Value list = Value::list();
        for (const T& item : items) list.push_back(write(item));
        return list;
    }
    template <class T> Value write(const ByName<T>& items) {
        Value object = Value::object();
        for (const auto& [name, item] : items) object[name] = write(item);
        return object;
    }
    template <class T> Value write(const Nullable<T>& item) {
        return item ? write(*item) : Value();
    }

    static Value write(const std::array<std::size_t, 2>& pair) {
        return Value::list({pair[0], pair[1]});
    }
    static Value write(const Interval& interval) {
        return interval.is_defined() ? Value(std::vector{interval.low, interval.high}) : Value();
    }
    static Value write(const std::vector<double>& numbers) {
        rostrum_value raw{};
        raw.type = ROSTRUM_NUMBERS;
        raw.count = numbers.size();
        raw.numbers = numbers.data();
        return Value::from_abi(raw, /*borrows=*/true);
    }
    static Value write(const FeatureValue& value) {
        return value.is_array && !value.numbers.empty() ? write(value.numbers) : Value(value.at(0));
    }

    Value write(const Provenance& provenance) {
        return provenance.generator.empty() ? Value::object() : write_members(provenance);
    }
    Value write(const Set& set) {
        return in_parts_ ? write_members<SetSummary>(set) : write_members<Set>(set);
    }
    Value write(const Comparison& comparison) {
        if (in_parts_) return write_members<ComparisonSummary>(comparison);
        Value tree = write_members<Comparison>(comparison);
        for (const auto& [label, record] : comparison.audits)
            (has_member<Comparison>(label) ? tree["set_metrics"] : tree)[label] = record;
        return tree;
    }
    Value write(const Part& part) {
        in_parts_ = true;
        Value tree = write_members<Part>(part);
        in_parts_ = false;
        return tree;
    }
    Value write(const Results& results) {
        Value tree = write_members<Results>(results);
        for (const Set& replicate : results.replicates) tree["sets"].push_back(write(replicate));
        for (const SetIdentity& train : results.training_sets) tree["sets"].push_back(write(train));
        return tree;
    }

private:
    template <class T> Value write_members(const T& item) {
        Value object = Value::object();
        for_each_member<T>([&](const char* name, auto pointer) {
            const auto& member = item.*pointer;
            if constexpr (is_a<std::remove_cvref_t<decltype(member)>, std::optional>) {
                if (member) object[name] = write(*member);
            } else {
                object[name] = write(member);
            }
        });
        return object;
    }

    bool in_parts_ = false;
};

class TreeReader {
public:
    explicit TreeReader(PieceValues values) : values_(values) {}

    template <class T> void read(const Value& tree, T& item) const {
        if constexpr (std::is_enum_v<T>) {
            if (!describe::enum_from_string(tree.text().c_str(), item))
                throw Error("'" + tree.text() + "' is not a known choice");
        } else if constexpr (std::integral<T>) {
            item = static_cast<T>(tree.integer());
        } else if constexpr (is_a<T, std::optional> || is_a<T, Nullable>) {
            read(tree, item.emplace());
        } else {
            read_members(tree, item);
        }
    }
    template <class T> void read(const Value& tree, std::vector<T>& items) const {
        items.resize(tree.items().size());
        for (std::size_t i = 0; i < items.size(); ++i) read(tree.items()[i], items[i]);
    }
    template <class T> void read(const Value& tree, ByName<T>& items) const {
        for (std::size_t i = 0; i < tree.keys().size(); ++i)
            read(tree.items()[i], items.emplace_back(tree.keys()[i], T()).second);
    }

    static void read(const Value& tree, Value& value) { value = tree; }
    static void read(const Value& tree, bool& flag) { flag = tree.boolean(); }
    static void read(const Value& tree, double& number) { number = tree.number(); }
    static void read(const Value& tree, std::string& text) { text = tree.text(); }
    static void read(const Value& tree, std::vector<double>& numbers) { numbers = tree.numbers(); }
    static void read(const Value& tree, FeatureValue& value) {
        value = {tree.is_list() ? tree.numbers() : std::vector{tree.number()}, tree.is_list()};
    }
    static void read(const Value& tree, Interval& interval) {
        if (tree.size() != 2) throw Error("expected two numbers");
        const std::vector<double> ends = tree.numbers();
        interval = {ends[0], ends[1]};
    }
    static void read(const Value& tree, std::array<std::size_t, 2>& pair) {
        Interval ends;
        read(tree, ends);
        pair = {static_cast<std::size_t>(ends.low), static_cast<std::size_t>(ends.high)};
    }

    void read(const Value& tree, std::optional<ByName<std::vector<double>>>& values) const {
        if (values_ == PieceValues::read) read(tree, values.emplace());
    }
    void read(const Value& tree, Comparison& comparison) const {
        read_members(tree, comparison);
        for (std::size_t i = 0; i < tree.keys().size(); ++i) {
            if (!has_member<Comparison>(tree.keys()[i]))
                comparison.audits.emplace_back(tree.keys()[i], tree.items()[i]);
        }
    }
    void read(const Value& tree, Results& results) const {
        read_members(tree, results);
        for (Set& set : std::exchange(results.sets, {})) {
            if (set.role == Role::train) {
                results.training_sets.push_back(set);
            } else {
                (set.role == Role::replicate ? results.replicates : results.sets)
                    .push_back(std::move(set));
            }
        }
    }

private:
    template <class T> void read_members(const Value& tree, T& item) const {
        if (!tree.is_object()) throw Error("expected an object");
        for_each_member<T>([&](const char* name, auto pointer) {
            try {
                if (const Value& member = tree[name]; !member.is_null())
                    read(member, item.*pointer);
            } catch (const Error& error) {
                throw Error(std::string(name) + ": " + error.what());
            }
        });
    }

    PieceValues values_;
};

/// A copy of a tree owns the arrays that the tree borrows.
Value owning(const Value& borrowing) {
    return borrowing;
}

} // namespace

Value borrow_as_value(const Results& results) {
    return TreeWriter().write(results);
}

Value to_value(const Results& results) {
    return owning(borrow_as_value(results));
}

Value to_value(const Settings& settings) {
    return owning(TreeWriter().write(settings));
}

Value to_value(const Finding& finding) {
    return TreeWriter().write(finding);
}

Value to_value(const FeatureValue& value) {
    return owning(TreeWriter::write(value));
}

Results from_value(const Value& tree, PieceValues values) {
    Results results;
    TreeReader(values).read(tree, results);
    return results;
}

std::optional<CopyAudit> copy_audit(const Comparison& comparison) {
    std::optional<CopyAudit> audit;
    if (const Value* record = comparison.audits.find("copying"))
        TreeReader(PieceValues::read).read(*record, audit);
    return audit;
}

Value to_value(const SurveyAnalysis& analysis) {
    return TreeWriter().write(analysis);
}

SurveyAnalysis survey_analysis(const Value& tree) {
    SurveyAnalysis analysis;
    TreeReader(PieceValues::read).read(tree, analysis);
    return analysis;
}

Value to_value(const SurveyDesign& design) {
    return TreeWriter().write(design);
}

SurveyDesign survey_design(const Value& tree) {
    SurveyDesign design;
    TreeReader(PieceValues::read).read(tree, design);
    return design;
}

std::string_view name_of(SurveyTask task) {
    return describe::enum_to_string(task, "");
}

std::string_view name_of(Role role) {
    return describe::enum_to_string(role, "");
}

std::string_view name_of(Warning::Kind kind) {
    return describe::enum_to_string(kind, "");
}

} // namespace rostrum::results
