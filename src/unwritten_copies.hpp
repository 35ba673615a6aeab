// Warns when elements that nothing wrote are copied to the host. The host may never look at them, so it is
// only likely a mistake.
#pragma once

#include "marker.hpp"

#include <cuguard/detail/region.hpp>

namespace cuguard::detail {

/// For a download that has finished. `arrived` is where to, if the host has not touched that since.
void review_download(const region& from, const region* arrived, element type, const call_site& call);

/// For one that finishes at `end`. A wait after that reviews it.
void review_download_later(const region& from, element type, const call_site& call, marker_ptr end);
void review_finished_downloads();

/// For a buffer that is about to get unwritten elements which its earlier downloads did not see.
void forget_downloads_of(record_id id);

}  // namespace cuguard::detail
