/// What a report says, apart from how it is written. All text is plain: each writer escapes it.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "charts/panel.hpp"
#include "document/roll.hpp"

namespace rostrum::reports {

struct Paragraph {
    std::string text;
    std::string_view tone{}; ///< Empty, `lead`, `warning` or `aside`.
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
    int shade = 0;        ///< On a page, from 1 to 4 for ever worse figures.
    std::string target{}; ///< On a page, the id of the diagnosis or player that it leads to.
};

struct Table {
    std::string id;
    std::string title;
    std::string caption{};
    std::vector<std::string> columns{};
    std::size_t text_columns = 1; ///< The columns after these hold numbers.
    std::vector<std::vector<Cell>> rows{};
    bool record = false;           ///< Bookkeeping, which a paper would not print.
    bool spans_page = false;       ///< In print it keeps all its columns, across both of a page's.
    std::size_t sortable_rows = 0; ///< A page lets the reader sort these. The rest stay below.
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

/// A sentence about some bars of a roll.
struct Remark {
    std::string label; ///< As on its mark.
    std::string place;
    std::string text;
    double from = 0; ///< In the roll's seconds. They are equal if the roll does not reach it.
    double to = 0;
};

/// A piano roll that plays.
struct Player {
    std::string id{};
    std::string set{};
    std::string title{};
    std::string caption{};
    Roll roll{};
    std::vector<Remark> remarks{};
};

/// Rolls to compare: side by side or, to show that their notes line up, one above the other.
struct Players {
    std::vector<Player> players{};
    bool stacked = false;
};

/// One thing that is wrong with a system.
struct Fault {
    std::string aspect{};
    std::string text{};
    std::string evidence{};
    std::string where{}; ///< Names the passages, for a reader who cannot hear them.
    Players passages{};
};

/// All that is wrong with one system.
struct Diagnosis {
    std::string id;
    std::string system;
    std::string standing;
    std::vector<Fault> faults{};
    std::vector<std::string> notes{};
    bool open = false;
    bool packed = false; ///< A page keeps its rolls compressed until it is opened.
};

/// A table of pieces, and the rolls that its rows lead to. A page shows one roll at a time.
struct Gallery {
    Table table;
    std::vector<Player> players{};
};

/// A page folds a block away under its summary, together with any neighbours that have the same
/// one.
struct Fold {
    std::string summary{};
    bool open = false;
};

struct Block {
    std::variant<Paragraph, Bullets, Table, Figure, Players, Diagnosis, Gallery> content;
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
    void add(Paragraph paragraph, Fold fold = {});
    void add(Bullets bullets);
    void add(Table table, Fold fold = {});
    void add(Figure figure, Fold fold = {});
    void add(Players players, Fold fold = {});
    void add(Diagnosis diagnosis, Fold fold = {});
    void add(Gallery gallery, Fold fold = {});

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
