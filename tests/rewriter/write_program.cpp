// write_odd_program <seed> <kernels> <file.cu>
#include <fstream>
#include <iostream>

#include "generator.hpp"

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: write_odd_program <seed> <kernels> <file.cu>\n";
    return 2;
  }
  std::ofstream file(argv[3]);
  file << generate_program(static_cast<unsigned>(std::stoul(argv[1])),
                           static_cast<unsigned>(std::stoul(argv[2])));
  return file.flush() ? 0 : 1;
}
