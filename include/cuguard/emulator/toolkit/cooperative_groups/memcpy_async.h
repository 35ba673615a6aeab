#pragma once

#error \
    "the cuguard emulator does not support cooperative_groups::memcpy_async: copy in a loop, then sync the group"
