#include <registry/activity.hpp>
#include <registry/services.hpp>
#include <rostrum/error.hpp>

namespace rostrum::registry {
namespace {

const Services& services_at(void* context) {
    return *static_cast<const Services*>(context);
}

const char* calling_plugin() {
    return Activity::current() ? Activity::current()->plugin : nullptr;
}

} // namespace

Visit as_function(rostrum_visitor visitor) {
    return [visitor, plugin = calling_plugin()](const Piece& piece) {
        const Activity activity(plugin, piece.abi().name);
        throw_if_failed(visitor.visit(visitor.context, &piece.abi()));
    };
}

rostrum_host lend(const Services& services) {
    return {
        .size = sizeof(rostrum_host),
        .context = const_cast<Services*>(&services),
        .threads = services.threads,
        .log =
            [](void* self, std::int32_t level, const char* message) {
                to_status([&] { services_at(self).log(level == ROSTRUM_LOG_WARNING, message); });
            },
        .progress =
            [](void* self, double fraction, const char* message) {
                to_status([&] { services_at(self).progress(fraction, message); });
            },
        .cancelled = [](void* self) -> std::int32_t {
            return services_at(self).cancelled() ? 1 : 0;
        },
        .parallel_for =
            [](void* self, std::size_t count, void* context,
               rostrum_status (*body)(void*, std::size_t)) {
                return to_status([&] {
                    services_at(self).parallel_for(
                        count, [&](std::size_t index) { throw_if_failed(body(context, index)); });
                });
            },
        .read_pieces =
            [](void* self, const char* path, rostrum_visitor visitor) {
                return to_status(
                    [&] { services_at(self).read_pieces(path, as_function(visitor)); });
            },
        .write_piece =
            [](void* self, const char* path, const rostrum_piece* piece) {
                return to_status([&] { services_at(self).write_piece(path, Piece(*piece)); });
            }};
}

rostrum_corpus lend(const PieceStream& stream) {
    return {sizeof(rostrum_corpus), stream.name.c_str(), const_cast<PieceStream*>(&stream),
            [](void* self, rostrum_visitor visitor) {
                return to_status(
                    [&] { static_cast<const PieceStream*>(self)->for_each(as_function(visitor)); });
            }};
}

} // namespace rostrum::registry
