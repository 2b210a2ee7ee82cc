#include "workspace.hpp"

#include <set>
#include <sstream>

namespace rostrum::test {
namespace {

/// The text between `before` and `after` on each line of a file that starts with `before`.
std::vector<std::string> line_starts(const std::string& text, std::string_view before, char after) {
    std::vector<std::string> found;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t end = line.find(after, before.size());
        if (line.starts_with(before) && end != std::string::npos)
            found.push_back(line.substr(before.size(), end - before.size()));
    }
    return found;
}

/// The modules from whose folders a module includes a header.
std::set<std::string> modules_used_by(const std::string& module) {
    std::set<std::string> used;
    for (const auto& entry :
         fs::recursive_directory_iterator(source_dir() / "framework" / module)) {
        if (!entry.is_regular_file()) continue;
        for (const std::string& folder : line_starts(read_file(entry), "#include \"", '/'))
            used.insert(folder);
    }
    return used;
}

} // namespace

TEST(Architecture, AModuleUsesOnlyThoseAboveItInTheTable) {
    const std::string page = read_file(source_dir() / "docs/architecture.md");
    const std::size_t table = page.find("| Module | Job |");
    const auto order =
        line_starts(page.substr(table, page.find("\n\n", table) - table), "| `", '`');
    for (const auto& entry : fs::directory_iterator(source_dir() / "framework")) {
        if (!entry.is_directory()) continue;
        const std::string module = entry.path().filename();
        const auto row = std::ranges::find(order, module);
        ASSERT_TRUE(row != order.end()) << module << " is not in the table";
        for (const std::string& used : modules_used_by(module))
            EXPECT_TRUE(std::ranges::find(order, used) <= row) << module << " uses " << used;
    }
}

TEST(Architecture, TheProgramSeesNoInsideOfTheLibrary) {
    EXPECT_EQ(modules_used_by("cli"), (std::set<std::string>{"cli", "platform"}));
}

} // namespace rostrum::test
