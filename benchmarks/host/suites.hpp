// Each registers the benchmarks of one file. They are named <operation>/<parameter>/<variant>.
#pragma once

void add_allocations();
void add_copies();
void add_fills();
void add_first_launches();
void add_growth();
void add_iterators();
void add_launches();
