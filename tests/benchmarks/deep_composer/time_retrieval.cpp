// time_retrieval CODES QUERIES COUNT THREADS: answers the queries and prints, as JSON, the best
// time of several rounds and the matches. A file holds a byte for each digit, 64 to a code.

#include "deep_composer/code_index.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <chrono>
#include <cmath>
#include <fstream>
#include <string>
#include <thread>

namespace {

using namespace rostrum::generators::composer;

std::vector<Code> read_codes(const char* path) {
    std::ifstream file(path, std::ios::binary);
    std::vector<Code> codes;
    for (std::array<char, max_digits> digits{}; file.read(digits.data(), digits.size());) {
        Code& code = codes.emplace_back();
        for (unsigned place = 0; place < digits.size(); ++place) code.set(place, digits[place]);
    }
    return codes;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 5) throw std::invalid_argument("usage: time_retrieval CODES QUERIES COUNT THREADS");
    CodeIndex index;
    for (const Code& code : read_codes(argv[1])) index.add(code);
    const std::vector<Code> queries = read_codes(argv[2]);
    const std::size_t count = std::stoul(argv[3]);
    const std::size_t threads = std::stoul(argv[4]);

    std::vector<std::vector<Match>> answers(queries.size());
    const auto answer_share = [&](std::size_t thread) {
        for (std::size_t query = thread; query < queries.size(); query += threads)
            answers[query] = index.nearest(queries[query], count);
    };
    double best = HUGE_VAL;
    for (int round = 0; round < 5; ++round) {
        const auto start = std::chrono::steady_clock::now();
        std::vector<std::jthread> workers;
        workers.reserve(threads);
        for (std::size_t thread = 0; thread < threads; ++thread)
            workers.emplace_back(answer_share, thread);
        workers.clear();
        best = std::min(
            best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }

    std::vector<std::vector<std::array<std::int64_t, 2>>> matches;
    for (const auto& answer : answers) {
        matches.emplace_back();
        for (const Match& match : answer) matches.back().push_back({match.distance, match.index});
    }
    fmt::println(R"({{"seconds": {}, "matches": {}}})", best, matches);
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
