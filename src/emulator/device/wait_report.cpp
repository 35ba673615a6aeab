#include "device/wait_report.hpp"

#include <cstdio>
#include <cstring>
#include <iomanip>
#include <map>
#include <sstream>

#include "symbols/source_lines.hpp"
#include "symbols/symbols.hpp"

namespace cuguard::detail::emulator {
namespace {

constexpr std::size_t max_places = 12;

std::ostream& operator<<(std::ostream& out, uint3 index) {
  return out << '(' << index.x << ',' << index.y << ',' << index.z << ')';
}

std::ostream& operator<<(std::ostream& out, call_site site) {
  // Functions such as the atomics do not know their caller, and their own line would help nobody.
  if (std::strstr(site.file, "cuguard/emulator/")) return out << "a built-in function";
  return out << site.file << ':' << site.line;
}

const char* name_of(warp_operation operation) {
  switch (operation) {
    case warp_operation::sync: return "__syncwarp";
    case warp_operation::converge: return "__activemask";
    case warp_operation::keep_step: return "a volatile access";
    case warp_operation::shuffle: return "a shuffle";
    case warp_operation::ballot: return "a vote";
    case warp_operation::match: return "a match";
    default: return "a warp reduction";
  }
}

std::string place_of(const worker& thread) {
  std::ostringstream place;
  if (thread.site.file) {
    place << thread.site;
  } else {
    place << find_user_lines({thread.hook_caller}).text();
  }
  switch (thread.wait) {
    case wait_kind::barrier: place << ", at a barrier"; break;
    case wait_kind::grid: place << ", at a grid barrier"; break;
    case wait_kind::tile: place << ", in a tile of several warps"; break;
    case wait_kind::spin: place << ", spinning"; break;
    case wait_kind::warp:
      place << ", in " << name_of(thread.request.operation) << " with mask 0x" << std::hex
            << std::setfill('0') << std::setw(8) << thread.request.mask;
      break;
  }
  return place.str();
}

struct crowd {
  std::size_t threads;
  uint3 first_thread;
  uint3 first_block;
};

void list_places(std::ostream& out, const std::vector<const block*>& blocks) {
  std::map<std::string, crowd> places;
  for (const block* each : blocks) {
    each->for_each_thread([&](const worker& thread) {
      ++places.try_emplace(place_of(thread), crowd{0, thread.thread, each->index()}).first->second.threads;
    });
  }
  std::size_t listed = 0;
  for (const auto& [place, there] : places) {
    if (listed++ == max_places) {
      out << "\n  waiting    at " << places.size() - max_places << " more places";
      break;
    }
    out << "\n  waiting    " << place << ": ";
    if (there.threads > 1) out << there.threads << " threads, such as ";
    out << "thread " << there.first_thread << " of block " << there.first_block;
  }
}

void list_spinning(std::ostream& out, const std::vector<const block*>& resident,
                   std::uint64_t unstarted_blocks) {
  list_places(out, resident);
  if (unstarted_blocks != 0) {
    out << "\n  unstarted  " << unstarted_blocks << " blocks, which cannot start until one of the "
        << resident.size() << " running blocks ends";
  }
}

void print(const std::ostringstream& report) {
  std::fprintf(stderr, "cuguard emulator: %s\n", report.str().c_str());
}

}  // namespace

void report_deadlock(const block& stuck) {
  std::ostringstream report;
  report << "deadlock: the threads of block " << stuck.index() << " wait for each other";
  list_places(report, {&stuck});
  report << "\n  hint       every lane in a mask must call the same function with the same mask, or have "
            "returned; so must every thread of a wider tile, and none of those may return";
  print(report);
}

void report_grid_deadlock(const std::vector<const block*>& waiting, std::uint64_t ended_blocks) {
  std::ostringstream report;
  report << "deadlock: " << ended_blocks << " of a grid's " << ended_blocks + waiting.size()
         << " blocks ended without coming to a grid barrier";
  list_places(report, waiting);
  report << "\n  hint       every block must call grid.sync() equally often";
  print(report);
}

void report_long_spin(const std::vector<const block*>& resident, std::uint64_t unstarted_blocks) {
  std::ostringstream report;
  report << "warning: a kernel has looped for a long time without changing memory, and may never end";
  list_spinning(report, resident, unstarted_blocks);
  report << "\n  hint       it runs on, since its variables keep changing; CUGUARD_EMULATOR_SPIN_SECONDS=0 "
            "turns this off";
  print(report);
}

void report_long_turn(const void* kernel, double seconds) {
  const std::string name = plain_name(find_symbol(kernel));
  std::ostringstream report;
  report << "warning: one block of " << (name.empty() ? "a kernel" : "kernel " + name) << " has run for "
         << seconds << " seconds without letting another run, and may never end"
         << "\n  hint       if it waits in a loop, call __nanosleep there; CUGUARD_EMULATOR_SPIN_SECONDS=0 "
            "turns "
            "this off";
  print(report);
}

void report_endless_spin(const std::vector<const block*>& resident, std::uint64_t unstarted_blocks) {
  std::ostringstream report;
  report << "endless spin: a kernel waits for a value that nothing writes";
  list_spinning(report, resident, unstarted_blocks);
  report
      << "\n  hint       if the host writes it later, raise CUGUARD_EMULATOR_SPIN_SECONDS; 0 waits for ever";
  print(report);
}

void report_bad_call(const char* mistake, call_site site) {
  std::ostringstream report;
  report << mistake << "\n  at         " << site << "\n  thread     " << threadIdx << " of block "
         << blockIdx;
  print(report);
}

}  // namespace cuguard::detail::emulator
