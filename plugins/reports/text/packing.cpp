#include "text/packing.hpp"

#include <rostrum/error.hpp>

#include <boost/beast/core/detail/base64.hpp>
#include <boost/beast/zlib/deflate_stream.hpp>

namespace rostrum::reports {

std::string packed(std::string_view text) {
    namespace zlib = boost::beast::zlib;
    namespace base64 = boost::beast::detail::base64;
    zlib::deflate_stream stream;
    std::string bytes(zlib::deflate_upper_bound(text.size()), 0);
    zlib::z_params buffers{.next_in = text.data(),
                           .avail_in = text.size(),
                           .next_out = bytes.data(),
                           .avail_out = bytes.size()};
    boost::beast::error_code status;
    stream.write(buffers, zlib::Flush::finish, status);
    if (status != zlib::error::end_of_stream) throw Error("cannot deflate: " + status.message());
    std::string letters(base64::encoded_size(buffers.total_out), 0);
    base64::encode(letters.data(), bytes.data(), buffers.total_out);
    return letters;
}

} // namespace rostrum::reports
