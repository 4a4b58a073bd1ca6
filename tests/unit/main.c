#include "tests/unit/suites.h"

int main(void)
{
    return base_suite() + input_suite() + model_suite() + outline_suite() + table_suite() != 0;
}
