#include "cli/command.hpp"
#include "runtime/cancel.hpp"
#include "runtime/log.hpp"
#include "runtime/parallel.hpp"

#include <registry/activity.hpp>

#include <malloc.h>

#include <csignal>
#include <cstdio>

namespace rostrum::cli {
namespace {

int dispatch(std::span<char*> arguments) {
    Commands commands;
    for (const auto family : {graph_commands, feature_commands, model_commands, authoring_commands,
                              cache_commands, survey_commands}) {
        std::ranges::move(family(), std::back_inserter(commands));
    }
    Call call;
    const Command* command = parse_arguments(commands, arguments, call);
    if (!command) return 0;
    if (call.is_quiet) log::be_quiet();
    const auto limit = call.threads > 0 ? runtime::limit_threads(call.threads) : nullptr;
    const int status = command->run(call);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        throw Error("cannot write to standard output");
    return status;
}

} // namespace
} // namespace rostrum::cli

int main(int count, char** arguments) {
    using namespace rostrum;
    registry::report_crashes();
    runtime::catch_interrupts();
    std::signal(SIGXFSZ, SIG_IGN); // a file past the quota is then an error with a message
    // Each stage then reuses the pages of the last, where glibc would return them and fault anew.
    mallopt(M_TOP_PAD, 16 << 20);
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    int status = 0;
    const rostrum_status outcome =
        to_status([&] { status = cli::dispatch(std::span(arguments, count)); });
    if (outcome.code == ROSTRUM_OK) return status;
    log::error(outcome.message);
    return outcome.code == ROSTRUM_BAD_PARAMETER ? 2
           : outcome.code == ROSTRUM_CANCELLED   ? 128 + SIGINT
                                                 : 1;
}
