#include "formats/notation/repeats.hpp"

#include "formats/limits.hpp"
#include "formats/scanner.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace rostrum::formats::notation {
namespace {

using BarList = std::span<const WrittenBar* const>;

/// Bars that are played through a number of times, with all their endings.
struct Strain {
    std::size_t end = 0;
    int passes = 1;
};

Strain strain_from(BarList bars, std::size_t begin) {
    Strain strain{.end = begin};
    std::uint32_t endings = 0;
    while (strain.end < bars.size()) {
        const Route& here = bars[strain.end++]->route;
        endings |= here.endings;
        strain.passes =
            std::max({strain.passes, here.times, static_cast<int>(std::bit_width(endings))});
        if (strain.end == bars.size()) break;
        const Route& next = bars[strain.end]->route;
        const bool same_ending =
            next.endings != 0 && next.endings == here.endings && here.times == 0;
        const bool later_ending = next.endings != 0 && (next.endings & endings) == 0;
        const bool alternative = later_ending && endings != 0;
        if ((next.starts_repeat && !alternative) ||
            (strain.passes > 1 && !same_ending && !later_ending)) {
            break;
        }
    }
    return strain;
}

bool is_played(const Route& route, int pass) {
    return route.endings == 0 || (pass <= std::numeric_limits<std::uint32_t>::digits &&
                                  ((route.endings >> (pass - 1)) & 1U) != 0);
}

/// A bar on one of its passes.
struct Visit {
    const WrittenBar* bar = nullptr;
    bool last_pass = false;
};

std::vector<Visit> unfold_repeats(BarList bars, std::size_t& visited) {
    std::vector<Visit> visits;
    for (std::size_t begin = 0; begin < bars.size();) {
        const Strain strain = strain_from(bars, begin);
        visited += (strain.end - begin) * static_cast<std::size_t>(strain.passes);
        limits::bars.check(visited);
        for (int pass = 1; pass <= strain.passes; ++pass) {
            for (const WrittenBar* bar : bars.subspan(begin, strain.end - begin)) {
                if (is_played(bar->route, pass)) {
                    visits.push_back({.bar = bar, .last_pass = pass == strain.passes});
                }
            }
        }
        begin = strain.end;
    }
    return visits;
}

} // namespace

std::vector<const WrittenBar*> playing_order(BarList bars, std::size_t& visited) {
    const std::vector<Visit> visits = unfold_repeats(bars, visited);
    const auto last_pass_with = [](bool Route::* sign) {
        return [sign](const Visit& visit) { return visit.last_pass && visit.bar->route.*sign; };
    };

    std::vector<const WrittenBar*> order;
    order.reserve(visits.size());
    auto movement = visits.begin(); // A jump goes back no further than the jump before.
    for (auto here = visits.begin(); here != visits.end();) {
        const Visit& visit = *here++;
        order.push_back(visit.bar);
        if (!visit.last_pass || visit.bar->route.jump == Route::Jump::none) continue;
        auto again = movement;
        if (visit.bar->route.jump == Route::Jump::to_segno) {
            again = std::find_if(movement, here, last_pass_with(&Route::segno));
        }
        for (; again != here; ++again) {
            if (!again->last_pass) continue;
            order.push_back(again->bar);
            if (again->bar->route.fine || again->bar->route.to_coda) break;
        }
        // A coda, or the next movement, is written straight after the jump.
        movement = here;
    }
    return order;
}

std::uint32_t parse_endings(std::string_view list) {
    std::uint32_t endings = 0;
    for (Scanner in(list); !in.done();) {
        const auto first = in.number();
        if (!first) {
            in.take();
            continue;
        }
        const int last = in.eat('-') ? in.number().value_or(*first) : *first;
        limits::endings.check(static_cast<std::size_t>(std::max(*first, last)));
        for (int pass = std::max(*first, 1); pass <= last; ++pass) {
            endings |= 1U << (pass - 1);
        }
    }
    return endings;
}

} // namespace rostrum::formats::notation
