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

/// A visitor whose pass ends once the call is cancelled, though the plugin may never ask.
Visit until_cancelled(rostrum_visitor visitor, const Services& services) {
    return [&services, visit = as_function(visitor)](const Piece& piece) {
        if (services.cancelled()) throw Cancelled();
        visit(piece);
    };
}

Work as_work(rostrum_mapper mapper, const Services& services) {
    return [mapper, &services, plugin = calling_plugin()](const Piece& piece) {
        if (services.cancelled()) throw Cancelled();
        const Activity activity(plugin, piece.abi().name);
        void* made = nullptr;
        throw_if_failed(mapper.make(mapper.context, &piece.abi(), &made));
        return [mapper, result = std::shared_ptr<void>(made, mapper.destroy)] {
            throw_if_failed(mapper.take(mapper.context, result.get()));
        };
    };
}

} // namespace

Visit as_function(rostrum_visitor visitor) {
    return [visitor, plugin = calling_plugin()](const Piece& piece) {
        const Activity activity(plugin, piece.abi().name);
        throw_if_failed(visitor.visit(visitor.context, &piece.abi()));
    };
}

rostrum_host lend(const Services& services) {
    return {.size = sizeof(rostrum_host),
            .context = const_cast<Services*>(&services),
            .threads = services.threads,
            .log =
                [](void* self, std::int32_t level, const char* message) {
                    const Services& own = services_at(self);
                    own.serve([&] { own.log(level == ROSTRUM_LOG_WARNING, message); });
                },
            .progress =
                [](void* self, double fraction, const char* message) {
                    const Services& own = services_at(self);
                    own.serve([&] { own.progress(fraction, message); });
                },
            .cancelled =
                [](void* self) {
                    const Services& own = services_at(self);
                    std::int32_t answer = 0;
                    own.serve([&] { answer = own.cancelled() ? 1 : 0; });
                    return answer;
                },
            .parallel_for =
                [](void* self, std::size_t count, void* context,
                   rostrum_status (*body)(void*, std::size_t)) {
                    const Services& own = services_at(self);
                    return own.serve([&] {
                        own.parallel_for(count, [&](std::size_t index) {
                            if (own.cancelled()) throw Cancelled();
                            throw_if_failed(body(context, index));
                        });
                    });
                },
            .read_pieces =
                [](void* self, const char* path, rostrum_visitor visitor) {
                    const Services& own = services_at(self);
                    return own.serve([&] { own.read_pieces(path, until_cancelled(visitor, own)); });
                },
            .write_piece =
                [](void* self, const char* path, const rostrum_piece* piece) {
                    const Services& own = services_at(self);
                    return own.serve([&] { own.write_piece(path, Piece(*piece)); });
                }};
}

LentCorpus::LentCorpus(const PieceStream& stream, const Services& services)
    : stream_(stream), services_(services),
      raw_{sizeof(rostrum_corpus), stream.name.c_str(), this,
           [](void* self, rostrum_visitor visitor) {
               const auto& lent = *static_cast<const LentCorpus*>(self);
               return lent.services_.serve(
                   [&] { lent.stream_.for_each(until_cancelled(visitor, lent.services_)); });
           },
           [](void* self, rostrum_mapper mapper) {
               const auto& lent = *static_cast<const LentCorpus*>(self);
               return lent.services_.serve([&] {
                   const Work work = as_work(mapper, lent.services_);
                   lent.stream_.map
                       ? lent.stream_.map(work)
                       : lent.stream_.for_each([&](const Piece& piece) { work(piece)(); });
               });
           }} {}

} // namespace rostrum::registry
