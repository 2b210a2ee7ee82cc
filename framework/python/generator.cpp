#include "python/pieces.hpp"
#include "python/plugins.hpp"

#include <rostrum/generator.hpp>
#include <rostrum/music_files.hpp>

#include <deque>

namespace rostrum::python {
namespace {

struct PythonGenerator {
    nb::handle work;
    std::string name;
    std::string summary;
    std::size_t batch_size;
    /// An object with the default of each sampling parameter.
    Value defaults;
    std::deque<AbiValue> lent_defaults;
    std::deque<rostrum_param> params;
    std::vector<const rostrum_param*> param_pointers;
    std::vector<Operation> operations;
    rostrum_generator table{};
    rostrum_plugin about{};
};

/// Many libraries take seeds of 32 bits. Counting up keeps two pieces from sharing one.
std::uint32_t seed_of_piece(const SampleJob& job, std::size_t index) {
    return static_cast<std::uint32_t>(job.seed(0) + index);
}

/// An output that cannot be read becomes an empty piece, which counts against the valid share.
void draw_pieces(const PythonGenerator& generator, const SampleJob& job, const Value& params) {
    std::vector<Score> primers;
    if (const auto given = job.input("primers")) {
        given->for_each([&](const Piece& piece) { primers.emplace_back(piece).normalise(); });
        if (primers.empty()) throw Error("there is no primer");
    }
    std::size_t unreadable = 0;
    std::string first_reason;
    for (std::size_t first = 0; first < job.count(); first += generator.batch_size) {
        job.host().throw_if_cancelled();
        job.host().progress(static_cast<double>(first) / static_cast<double>(job.count()));
        Pieces::Items outputs = in_python([&] {
            nb::list seeds;
            nb::list own_primers;
            for (std::size_t i = first; i < std::min(job.count(), first + generator.batch_size);
                 ++i) {
                seeds.append(seed_of_piece(job, i));
                if (!primers.empty()) own_primers.append(Score(primers[i % primers.size()]));
            }
            return vector_of<Item>(generator.work(seeds, own_primers, to_python(params)), item_of);
        });
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            Score piece;
            const rostrum_status read =
                to_status([&] { piece = read_piece(std::move(outputs[i])); });
            if (read.code != ROSTRUM_OK && unreadable++ == 0) first_reason = read.message;
            job.emit(first + i, piece.view());
        }
    }
    if (unreadable > 0) {
        job.host().warn(std::to_string(unreadable) + " outputs of " + generator.name +
                        " cannot be read and count as empty; the first: " + first_reason);
    }
}

rostrum_status sample_in_python(const void* instance, const rostrum_sample_job* job) {
    return to_status([&] {
        draw_pieces(*static_cast<const PythonGenerator*>(instance), SampleJob(*job),
                    Value::from_abi(*job->params));
    });
}

} // namespace

LinkedPlugin generator_plugin(nb::handle about, nb::handle work) {
    const auto made = std::make_shared<PythonGenerator>(PythonGenerator{
        work, text_of(about.attr("name")), text_of(about.attr("summary")),
        nb::cast<std::size_t>(about.attr("_pieces_a_call")), value_of(about.attr("defaults"))});
    for (const std::string& name : made->defaults.keys()) {
        const AbiValue& fallback =
            made->lent_defaults.emplace_back(std::as_const(made->defaults)[name]);
        made->param_pointers.push_back(&made->params.emplace_back(rostrum_param{
            .size = sizeof(rostrum_param), .name = name.c_str(), .fallback = *fallback.get()}));
    }
    if (!nb::cast<bool>(about.attr("_needs_primer")))
        made->operations.push_back({"sample", "Writes new pieces.", ""});
    if (nb::cast<bool>(about.attr("_takes_primer")))
        made->operations.push_back({"continue", "Writes a piece for each primer.", "primers"});
    made->table = {.size = sizeof(rostrum_generator),
                   .sample_params = made->param_pointers.data(),
                   .sample_param_count = made->param_pointers.size(),
                   .operations = made->operations.data(),
                   .operation_count = made->operations.size(),
                   .sample = sample_in_python};
    made->about = {.size = sizeof(rostrum_plugin),
                   .kind = ROSTRUM_GENERATOR,
                   .table = &made->table,
                   .name = made->name.c_str(),
                   .summary = made->summary.c_str()};
    return {&made->about, made};
}

} // namespace rostrum::python
