#include "arguments.hpp"
#include "outputs.hpp"
#include "process.hpp"

#include <rostrum/generator.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

namespace rostrum::command {
namespace {

namespace fs = std::filesystem;

/// A private folder for the program's input and output, removed with this object.
class Workspace {
public:
    Workspace() : path_(fs::absolute(fs::temp_directory_path()) / "rostrum-command-XXXXXX") {
        if (mkdtemp(path_.data()) == nullptr) {
            throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
        }
    }
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    std::string make_folder(const std::string& name) const {
        fs::create_directory(path_ + "/" + name);
        return path_ + "/" + name;
    }

private:
    std::string path_;
};

struct Primer {
    std::string name;
    double seconds = 0; ///< Unlike ticks, seconds outlast a change of resolution.
};

/// Writes one primer for each piece to come, going round the corpus again if it is short.
std::vector<Primer> write_primers(const SampleJob& job, const Corpus& primers,
                                  const std::string& folder) {
    std::vector<Primer> written;
    while (written.size() < job.count()) {
        primers.for_each([&](const Piece& primer) {
            if (written.size() == job.count()) return;
            job.host().write_piece(fmt::format("{}/{:07}.mid", folder, written.size()), primer);
            written.push_back({std::string(primer.name()), primer.seconds(primer.end())});
        });
        if (written.empty()) throw Error("there is no primer");
    }
    return written;
}

} // namespace

struct Command {
    static constexpr About about{
        .name = "command",
        .summary = "Runs any program that writes MIDI or ABC, such as a Python model.",
        .details = "No shell reads the arguments. In them, {out} becomes the folder to write to, "
                   "{count} the number "
                   "of pieces, {seed} a seed below 2^31, and {primers} a folder with one MIDI "
                   "primer for each piece.",
        .runs_commands = true};
    static constexpr std::array operations{
        Operation{"sample", "Runs the program.", ""},
        Operation{"continue", "Runs the program on primers.", "primers"}};

    std::vector<std::string> arguments;
    std::vector<std::string> depends_on;
    std::string folder = ".";
    double time_limit = 3600;
    std::optional<bool> repeats_primer;
    static constexpr std::tuple params{
        param(&Command::arguments, "arguments", "The program, then its arguments"),
        param(&Command::depends_on, "depends_on",
              "The files and folders that decide its output; without any, nothing is cached")
            .path(),
        param(&Command::folder, "folder", "Where it runs").folder(),
        param(&Command::time_limit, "time_limit", "Seconds until it is stopped").range(0.1, 1e7),
        param(&Command::repeats_primer, "repeats_primer",
              "Whether each piece that it writes begins with its primer; if unset, it does where "
              "the primer is found in it")};

    struct Sampling {
        std::optional<double> temperature;
        std::vector<std::string> values;
        static constexpr std::tuple params{
            param(&Sampling::temperature, "temperature", "Fills in {temperature}"),
            param(&Sampling::values, "values",
                  "NAME=VALUE, for each further {NAME} in the arguments")};

        void check() const { parse_fields(values); }
    };

    void check() const {
        if (!asks_for(arguments, "out")) {
            throw UsageError(
                R"(`arguments` must hold {out}, the folder to write to, as in ["python", "model.py", "{out}"])");
        }
    }

    void sample(const Sampling& sampling, const SampleJob& job) const {
        const Workspace workspace;
        const auto primers = job.input("primers");
        Fields fields = parse_fields(sampling.values);
        if (sampling.temperature) fields["temperature"] = fmt::to_string(*sampling.temperature);
        if (primers) fields["primers"] = workspace.make_folder("primers");
        check_use_of(fields);
        fields["count"] = std::to_string(job.count());
        fields["seed"] = std::to_string(job.seed() % (std::uint64_t{1} << 31U));
        fields["out"] = workspace.make_folder("out");

        const std::vector<Primer> given =
            primers ? write_primers(job, *primers, fields["primers"]) : std::vector<Primer>();
        const std::string printed = run(fields, job.host());
        std::vector<Score> pieces = collect(job, fields["out"], printed);
        for (std::size_t index = 0; index < job.count(); ++index) {
            Score& piece = pieces[index];
            // The host looks for the primer in a piece that names no origin.
            if (primers && repeats_primer.has_value()) piece.origin = given[index].name;
            if (primers && repeats_primer == true && !piece.notes.empty())
                piece.primer_end = piece.view().tick_at(given[index].seconds);
            job.emit(index, piece.view());
        }
    }

private:
    /// A value that never reached the program would make a sweep compare equal things.
    void check_use_of(const Fields& fields) const {
        for (const auto& [name, value] : fields) {
            if (!asks_for(arguments, name)) {
                throw UsageError(
                    fmt::format("'{0}' is given, but no argument holds {{{0}}}", name));
            }
        }
        for (const char* name : {"temperature", "primers"}) {
            if (asks_for(arguments, name) && !fields.contains(name)) {
                throw UsageError(
                    fmt::format("an argument holds {{{0}}}, but '{0}' is not given", name));
            }
        }
    }

    /// Returns one piece for each that was asked for. A failed output is an empty piece, so that it
    /// counts against the program, and no spare takes its place.
    std::vector<Score> collect(const SampleJob& job, const std::string& out,
                               const std::string& printed) const {
        std::vector<Score> pieces = read_outputs(job.host(), out);
        const std::size_t written = pieces.size();
        if (written > job.count()) {
            job.host().warn(
                fmt::format("'{}' wrote {} pieces, and {} were asked for; the first are kept",
                            arguments[0], written, job.count()));
        }
        pieces = fill_gaps(std::move(pieces), job.count());
        const auto failed = static_cast<std::size_t>(
            std::ranges::count_if(pieces, [](const Score& piece) { return piece.notes.empty(); }));
        const std::size_t missing = job.count() - std::min(written, job.count());
        const std::string causes =
            fmt::format("{} missing, {} unreadable or empty", missing, failed - missing);
        if (failed == job.count())
            throw failure(fmt::format("wrote no usable piece to {{out}} ({})", causes), printed);
        if (failed > 0) {
            job.host().warn(
                fmt::format("{} of the {} outputs of '{}' failed ({}), and count against it",
                            failed, job.count(), arguments[0], causes));
        }
        return pieces;
    }

    /// Returns the end of what the program printed.
    std::string run(const Fields& fields, const Host& host) const {
        Invocation invocation{{}, folder, std::chrono::duration<double>(time_limit), [&] {
                                  return host.cancelled();
                              }};
        for (const std::string& argument : arguments)
            invocation.arguments.push_back(fill_in(argument, fields));
        const auto [ending, code, output] = run_process(invocation);
        using enum Outcome::Ending;
        if (ending == cancelled) throw Cancelled();
        if (ending == timed_out)
            throw failure(fmt::format("was stopped at its time_limit of {} s", time_limit), output);
        if (ending == signalled)
            throw failure(fmt::format("was killed by signal {}", code), output);
        if (code != 0) throw failure(fmt::format("exited with status {}", code), output);
        return output;
    }

    Error failure(const std::string& what, const std::string& output) const {
        return Error(fmt::format("'{}' {}{}{}", arguments[0], what,
                                 output.empty() ? "" : ". Its last output:\n", output));
    }
};

} // namespace rostrum::command

ROSTRUM_PLUGINS(rostrum::command::Command)
