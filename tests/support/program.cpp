#include "support/program.hpp"

#include <support/files.hpp>
#include <support/json_text.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace rostrum::test {

Value Outcome::json() const {
    return parse_json(out);
}

Outcome run_program(const Scratch& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"env", "-C", folder.path(), "ROSTRUM_CACHE=" + folder / "cache"});
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);

    const Scratch streams;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, (streams / "out").c_str(), O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, 2, (streams / "err").c_str(), O_WRONLY | O_CREAT,
                                     0600);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, "env", &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw Error("cannot start a process");
    int status = 0;
    waitpid(child, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            read_file(streams / "out"), read_file(streams / "err")};
}

Outcome rostrum(const Scratch& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), build_dir() / "bin/rostrum");
    return run_program(folder, std::move(arguments));
}

} // namespace rostrum::test
