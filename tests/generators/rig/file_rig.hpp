#pragma once

#include "generators/rig/generator_rig.hpp"

#include <corpus/corpus.hpp>
#include <formats/formats.hpp>
#include <support/files.hpp>

namespace rostrum::test {

/// A rig whose generator can read and write pieces.
struct FileRig : GeneratorRig {
    explicit FileRig(std::string generator, Value params = {})
        : GeneratorRig(std::move(generator), std::move(params)) {
        services.read_pieces = [](const std::string& path, const registry::Visit& visit) {
            corpus::Corpus::open(path).for_each(visit);
        };
        services.write_piece = [](const std::string& path, const Piece& piece) {
            write_file(path, formats::write_midi(piece));
        };
    }
};

} // namespace rostrum::test
