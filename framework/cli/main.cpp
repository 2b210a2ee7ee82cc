#include "cli/command.hpp"
#include "platform/process.hpp"

#include <atomic>
#include <cstdio>

namespace rostrum::cli {
namespace {

std::atomic<Engine*> engine_at_work = nullptr;

void cancel_engine() {
    if (Engine* engine = engine_at_work) engine->cancel();
}

int dispatch(std::span<char*> arguments, Call& call) {
    Commands commands;
    for (const auto family :
         {graph_commands, judge_commands, feature_commands, model_commands, authoring_commands,
          cache_commands, render_commands, survey_commands}) {
        std::ranges::move(family(), std::back_inserter(commands));
    }
    const Command* command = parse_arguments(commands, arguments, call);
    if (!command) return 0;
    engine_at_work = &call.engine();
    const int status = command->run(call);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
        throw Error("cannot write to standard output");
    return status;
}

} // namespace
} // namespace rostrum::cli

int main(int count, char** arguments) {
    using namespace rostrum;
    platform::report_crashes();
    platform::catch_interrupts(cli::cancel_engine);
    platform::survive_quotas();
    platform::keep_freed_memory();
    cli::Call call;
    int status = 0;
    const rostrum_status outcome =
        to_status([&] { status = cli::dispatch(std::span(arguments, count), call); });
    cli::engine_at_work = nullptr;
    if (outcome.code == ROSTRUM_OK) return status;
    call.console().message(LogLevel::error, outcome.message);
    return outcome.code == ROSTRUM_BAD_PARAMETER ? 2
           : outcome.code == ROSTRUM_CANCELLED   ? platform::interrupted_status
                                                 : 1;
}
