#pragma once

#include <rostrum/piece.hpp>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <vector>

namespace rostrum::corpus {

/// Shortlists the primers that a piece may hold, by runs of pitches near the start of each. A
/// search takes the same time however many primers there are.
class PrimerIndex {
public:
    /// The keys under which a primer is filed.
    static std::vector<std::uint64_t> keys_of(const Piece& primer);

    void add(std::uint32_t primer, std::span<const std::uint64_t> keys);
    /// A few primers, the likeliest first.
    std::vector<std::size_t> shortlist(const Piece& output) const;

private:
    boost::unordered_flat_map<std::uint64_t, boost::container::small_vector<std::uint32_t, 2>>
        filed_;
};

} // namespace rostrum::corpus
