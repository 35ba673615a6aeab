// Has the device search a shadow for a word that nothing wrote. The host would first have to copy it.
#pragma once

#include "checks/shadow.hpp"

namespace cuguard::detail {

/// For less memory than this, a search costs more than it saves.
inline constexpr std::size_t least_searched_bytes = std::size_t{1} << 18;

/// Queues a search of the whole buffer on a stream of its context, which is current. If all is written, the
/// kernels behind it no longer consult the shadow, and the host learns it from `collect_verdicts`.
void enqueue_search(const shadow& memory, cudaStream_t stream);

/// Stops the tracking of each buffer that such a search has found written.
void collect_verdicts(context_state& home);

/// Searches these bytes now. False also if that would have to wait for a kernel of the user's.
bool is_found_written(const shadow& memory, std::size_t begin, std::size_t end);

}  // namespace cuguard::detail
