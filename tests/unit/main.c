#include "tests/unit/suites.h"

int main(int count, char **arguments)
{
    if (count > 1)
        return binary_probe(count - 1, arguments + 1);

    return analysis_suite() + base_suite() + chunks_suite() + ghc_suite() + input_suite() +
               model_suite() + outline_suite() + pack_suite() + source_suite() + symbols_suite() +
               statistics_suite() + table_suite() + time_suite() !=
           0;
}
