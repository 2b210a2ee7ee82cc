#pragma once

#include "graph/job.hpp"

#include <set>

namespace rostrum::graph {

/// Names the sets of one evaluation: shortly, such as "rnn temperature=0.8", and each differently.
/// In a study it also tells each candidate its system, seed and checkpoint.
class SetNamer {
public:
    explicit SetNamer(const Job& job);

    evaluate::LabelledSet operator()(const Link& link);

private:
    std::string claim_name(const Link& link, const std::vector<Label>& labels);
    std::optional<evaluate::StudyPlace> place_of(const Link& link, std::vector<Label> labels);

    const Job& job_;
    std::multiset<Link> candidates_;
    std::set<std::string> names_;
    /// The name of each system, by its node and labels.
    std::map<std::string, std::string> systems_;
};

/// If the candidates of a `compare` vertex have seeds or checkpoints, the labels of the
/// checkpoints.
std::optional<std::vector<std::string>> labels_to_choose(const Vertex& compare);

} // namespace rostrum::graph
