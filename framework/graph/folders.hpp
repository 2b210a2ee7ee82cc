#pragma once

#include "graph/dag.hpp"

#include <map>
#include <set>

namespace rostrum::graph {

/// Text made safe as one part of a path.
std::string file_name_for(std::string_view text);

/// The same, but a sharp sign stays, as `C#` is not `C`.
std::string folder_name_for(std::string_view text);

/// Names the files of pieces in one folder, but for their endings. No two are named alike.
class FileStems {
public:
    std::string claim(const std::string& piece);

private:
    std::set<std::string> taken_;
    std::map<std::string, int> copies_;
};

/// Gives every vertex that writes a folder of its own. The first of `results` is reported in the
/// output folder itself, and the others in folders below it.
void assign_folders(Dag& dag, const std::vector<const Vertex*>& results);

} // namespace rostrum::graph
