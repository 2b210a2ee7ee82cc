/// What a report says, apart from how it is written. All text is plain: each writer escapes it.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "charts/panel.hpp"

namespace rostrum::reports {

struct Paragraph {
    std::string text;
    std::string_view tone{}; ///< Empty, `lead` or `warning`.
};

struct Bullet {
    std::string head;
    std::vector<std::string> sentences;
};

using Bullets = std::vector<Bullet>;

struct Cell {
    std::string text{};
    std::string detail{}; ///< Follows in lighter type: a deviation or an interval.
    bool strong = false;
};

struct Table {
    std::string id;
    std::string title;
    std::string caption{};
    std::vector<std::string> columns{};
    std::size_t text_columns = 1; ///< The columns after these hold numbers.
    std::vector<std::vector<Cell>> rows{};
    bool record = false;     ///< Bookkeeping, which a paper would not print.
    bool spans_page = false; ///< In print it keeps all its columns, across both of a page's.
};

/// The same table of one text column, with rows for columns if it is then a better fit for a page.
/// `across` names what its columns are.
Table fitted(Table table, std::string across);

struct Figure {
    std::string id;
    std::string title;
    std::string caption{};
    std::vector<Panel> keys{};
    std::vector<Panel> panels{};
    std::vector<Panel>
        narrow{}; ///< Stand in for `panels` on a phone, if those are too wide for one.
};

/// A piano roll that plays.
struct Player {
    std::string set{};
    std::string title;
    std::string caption;
    Panel roll;
    std::string notes; ///< As `assets/synthesiser.js` reads them.
    double seconds = 0;
};

using Players = std::vector<Player>;

/// A page folds a block away under its summary, together with any neighbours that have the same
/// one.
struct Fold {
    std::string summary{};
    bool open = false;
};

struct Block {
    std::variant<Paragraph, Bullets, Table, Figure, Players> content;
    Fold fold{};
};

struct Section {
    std::string title;
    std::vector<Block> blocks{};
};

class Document {
public:
    Document(std::string title, std::string byline);

    /// Begins a section. Writers leave out those that stay empty.
    void section(std::string title);
    /// Each does nothing for a block with no content. Ids are made safe for file names, and unique.
    void add(Paragraph paragraph);
    void add(Bullets bullets);
    void add(Table table, Fold fold = {});
    void add(Figure figure, Fold fold = {});
    void add(Players players, Fold fold = {});

    const std::string& title() const { return title_; }
    const std::string& byline() const { return byline_; }
    const std::vector<Section>& sections() const { return sections_; }

    /// The blocks of one kind, in order.
    template <typename Content> std::vector<const Content*> all() const {
        std::vector<const Content*> found;
        for (const auto& section : sections_) {
            for (const auto& block : section.blocks) {
                if (const auto* content = std::get_if<Content>(&block.content)) {
                    found.push_back(content);
                }
            }
        }
        return found;
    }

private:
    std::string title_;
    std::string byline_;
    std::vector<Section> sections_;
    std::set<std::string> table_ids_;
    std::set<std::string> figure_ids_;
};

} // namespace rostrum::reports
