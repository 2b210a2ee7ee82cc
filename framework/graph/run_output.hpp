#pragma once

#include "graph/destinations.hpp"
#include "graph/input_files.hpp"
#include "store/publication.hpp"

namespace rostrum::graph {

/// All the files that one run writes. They appear together at its end, in the place of those of the
/// run before. None of the run's inputs is lost, nor without leave anything outside its folder.
class RunOutput {
public:
    /// The sources among the `scheduled` vertices must have run.
    RunOutput(const Plan& plan, const std::vector<const Vertex*>& scheduled,
              const ExecutionOptions& options, const Execution& outcome);
    ~RunOutput();
    RunOutput(const RunOutput&) = delete;
    RunOutput& operator=(const RunOutput&) = delete;

    /// Makes ready for a vertex's files, and throws if it is clear already that they cannot appear.
    void prepare(const Job& job);
    /// The output of a prepared vertex, or null if it writes nothing.
    store::Output* output_of(const Vertex& vertex) const;

    /// Returns the reports' files, and the folders of pieces and of models.
    std::vector<fs::path> publish();

private:
    std::string objection_to_losing(const fs::path& file);
    const std::string& recipe_of(const Vertex& vertex);
    void open(const Vertex& vertex);
    void replace_earlier_run(store::Publication& publication, store::Output& list);
    store::Output& add_output(const fs::path& folder, const std::string& owner, bool is_music);

    const Plan& plan_;
    const ExecutionOptions& options_;
    const Execution& outcome_;
    fs::path real_out_;
    std::map<std::size_t, Destination> destinations_;
    InputFiles inputs_;
    bool uses_generators_;
    std::map<std::size_t, std::string> recipes_;
    std::vector<const Vertex*> writers_;
    std::map<std::size_t, store::Output*> by_vertex_;
    std::deque<store::Output> outputs_;
    std::vector<fs::path> retired_folders_;
};

} // namespace rostrum::graph
