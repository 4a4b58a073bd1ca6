#include "symbols/binary.h"
#include "symbols/ranges.h"
#include "tests/unit/suites.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void add(struct symbol_table *table, const char *name, uint64_t address, uint64_t size,
                enum symbol_binding binding)
{
    const bool is_function = *name != '.';
    vec_push(&table->candidates,
             (struct symbol_candidate){{address, size, name, NULL}, 0x1000, binding, is_function});
}

static const char *name_in(const struct symbol_table *table, uint64_t address)
{
    const struct symbol *symbol = symbol_table_at(table, address);
    return symbol ? symbol->name : "";
}

static void aliases_are_chosen_as_perf_does(void **state)
{
    (void)state;
    struct symbol_table table = {0};
    add(&table, "without_size", 0x100, 0, BINDING_GLOBAL);
    add(&table, "sized", 0x100, 8, BINDING_WEAK);
    add(&table, "weak_one", 0x200, 8, BINDING_WEAK);
    add(&table, "local", 0x200, 8, BINDING_LOCAL);
    add(&table, "local_one", 0x300, 8, BINDING_LOCAL);
    add(&table, "__global", 0x300, 8, BINDING_GLOBAL);
    add(&table, "__libc_malloc", 0x400, 8, BINDING_GLOBAL);
    add(&table, "malloc", 0x400, 8, BINDING_GLOBAL);
    add(&table, "free", 0x500, 8, BINDING_GLOBAL);
    add(&table, "cfree", 0x500, 8, BINDING_GLOBAL);
    add(&table, "_Z1fiiiiiiii", 0x600, 8, BINDING_GLOBAL);
    add(&table, "_Z3fooi", 0x600, 8, BINDING_GLOBAL);
    symbol_table_settle(&table, ALIAS_AS_PERF);

    const char *const chosen[] = {"sized", "local", "__global", "malloc", "cfree", "_Z3fooi"};
    assert_int_equal(table.symbols.count, LENGTH(chosen));
    for (size_t i = 0; i < LENGTH(chosen); i++)
        assert_string_equal(name_in(&table, 0x100 * (i + 1)), chosen[i]);
    symbol_table_free(&table);
}

static void a_symbol_owns_only_its_size(void **state)
{
    (void)state;
    struct symbol_table table = {0};
    add(&table, "outer", 0x100, 0x80, BINDING_GLOBAL);
    add(&table, ".label", 0x110, 0, BINDING_GLOBAL);
    add(&table, "nested", 0x120, 0x10, BINDING_GLOBAL);
    add(&table, "assembly", 0x200, 0, BINDING_GLOBAL);
    add(&table, "last", 0x300, 0, BINDING_GLOBAL);
    symbol_table_settle(&table, ALIAS_AS_PERF);

    assert_string_equal(name_in(&table, 0xff), "");
    assert_string_equal(name_in(&table, 0x118), "outer");
    assert_string_equal(name_in(&table, 0x12f), "nested");
    assert_string_equal(name_in(&table, 0x130), "outer");
    assert_string_equal(name_in(&table, 0x180), "");
    assert_string_equal(name_in(&table, 0x2ff), "assembly");
    assert_string_equal(name_in(&table, 0xfff), "last");
    assert_string_equal(name_in(&table, 0x1000), "");
    symbol_table_free(&table);
}

static void ranges_agree_with_a_search_of_them_all(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        struct address_range all[8];
        address_ranges ranges = {0};
        for (uint32_t i = 0; i < LENGTH(all); i++) {
            const uint64_t start = random_below(&seed, 50);
            all[i] = (struct address_range){start, start + random_below(&seed, 12), i};
            vec_push(&ranges, all[i]);
        }
        ranges_settle(&ranges);

        for (uint64_t address = 0; address < 64; address++) {
            uint32_t expected = NO_ID;
            for (uint32_t i = 0; i < LENGTH(all); i++)
                if (all[i].start <= address && address < all[i].end &&
                    (expected == NO_ID || all[i].start < all[expected].start))
                    expected = i;
            assert_int_equal(ranges_find(&ranges, address), expected);
        }
        vec_free(&ranges);
    }
}

/* A folder that stands for another machine's root, and holds one file. */
struct root {
    char path[32];
    char *folder, *file;
};

static void root_make(struct root *root, const char *folder, const char *name, const char *contents)
{
    *root = (struct root){.path = "/tmp/proftui-XXXXXX"};
    assert_non_null(mkdtemp(root->path));
    root->folder = string_printf("%s/%s", root->path, folder);
    root->file = string_printf("%s/%s", root->folder, name);
    assert_int_equal(mkdir(root->folder, 0700), 0);

    FILE *file = fopen(root->file, "w");
    assert_non_null(file);
    assert_true(fputs(contents, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static void root_remove(struct root *root)
{
    unlink(root->file);
    rmdir(root->folder);
    rmdir(root->path);
    free(root->file);
    free(root->folder);
}

static void a_jit_map_names_the_latest_code(void **state)
{
    (void)state;
    struct root root;
    root_make(&root, "tmp", "perf-7.map",
              "1000 20 old\r\nnot a line\n0x1000 0x10 JS:*new a.js:1\n2000 0 empty\n3000 8 cut");
    struct binary *jit = binary_open_jit(7, root.path);
    assert_int_equal(binary_status(jit), BINARY_FOUND);
    assert_string_equal(name_in(binary_symbols(jit), 0x100f), "JS:*new a.js:1");
    assert_string_equal(name_in(binary_symbols(jit), 0x2000), "");
    assert_string_equal(name_in(binary_symbols(jit), 0x3000), "cut");
    binary_close(jit);

    jit = binary_open_jit(8, root.path);
    assert_int_equal(binary_status(jit), BINARY_MISSING);
    binary_close(jit);
    root_remove(&root);
}

static struct binary *open_kernel(const char *listing, uint64_t anchor_address)
{
    struct root root;
    root_make(&root, "proc", "kallsyms", listing);
    struct binary *kernel = binary_open_kernel(&(struct kernel_request){
        .symfs = root.path, .anchor = "_text", .anchor_address = anchor_address});
    root_remove(&root);
    return kernel;
}

static void the_kernel_is_moved_to_where_it_was_recorded(void **state)
{
    (void)state;
    const char *listing = "0 A percpu\n81000 T _text\n81100 T alias\n81100 t schedule\n"
                          "81200 D jiffies\nc00000 t ext4_read\t[ext4]\n";
    struct binary *kernel = open_kernel(listing, 0x81000);
    assert_string_equal(name_in(binary_symbols(kernel), 0x81108), "schedule");
    assert_string_equal(name_in(binary_symbols(kernel), 0xbfffff), "");
    assert_string_equal(name_in(binary_symbols(kernel), 0xc00008), "ext4_read");
    binary_close(kernel);

    kernel = open_kernel(listing, 0x91000);
    assert_string_equal(name_in(binary_symbols(kernel), 0x91108), "schedule");
    assert_string_equal(name_in(binary_symbols(kernel), 0xc00008), "");
    assert_string_equal(name_in(binary_symbols(kernel), 0xc10008), "");
    binary_close(kernel);
}

static void hidden_addresses_and_other_kernels_give_no_names(void **state)
{
    (void)state;
    struct binary *kernel = open_kernel("0000 T _text\n0000 t schedule\n", 0x81000);
    assert_int_not_equal(binary_status(kernel), BINARY_FOUND);
    assert_int_equal(binary_symbols(kernel)->symbols.count, 0);
    binary_close(kernel);

    kernel = binary_open_kernel(&(struct kernel_request){.build_id = build_id_of(TEXT("another")),
                                                         .release = "0.1-another"});
    assert_int_equal(binary_status(kernel), BINARY_REBUILT);
    assert_int_equal(binary_symbols(kernel)->symbols.count, 0);
    binary_close(kernel);
}

int symbols_suite(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aliases_are_chosen_as_perf_does),
        cmocka_unit_test(a_symbol_owns_only_its_size),
        cmocka_unit_test(ranges_agree_with_a_search_of_them_all),
        cmocka_unit_test(a_jit_map_names_the_latest_code),
        cmocka_unit_test(the_kernel_is_moved_to_where_it_was_recorded),
        cmocka_unit_test(hidden_addresses_and_other_kernels_give_no_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
