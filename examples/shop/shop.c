/* Two tills serve customers for three seconds. Halfway through, both stand still for a moment. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { DAYS = 8192, PRODUCTS = 4096, TILLS = 2 };

static unsigned sales[DAYS][PRODUCTS];
static unsigned long by_day[DAYS], by_product[PRODUCTS];
static pthread_rwlock_t books = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static atomic_bool is_closed;
static atomic_ulong takings;

static unsigned scan_basket(unsigned customer)
{
    unsigned basket = customer;
    for (int item = 0; item < 30000; item++)
        basket = basket * 31 + (basket >> 7);
    return basket;
}

static unsigned find_price(unsigned basket)
{
    unsigned price = 0;
    for (int product = 0; product < PRODUCTS; product++)
        price += sales[0][product] % (basket | 1);
    return price;
}

static void *serve(void *name)
{
    pthread_setname_np(pthread_self(), name);
    for (unsigned customer = 0; !is_closed; customer++) {
        pthread_rwlock_rdlock(&books);
        takings += find_price(scan_basket(customer));
        pthread_rwlock_unlock(&books);
    }
    return NULL;
}

static void add_up_sales(void)
{
    for (int day = 0; day < DAYS; day++)
        for (int product = 0; product < PRODUCTS; product++)
            by_day[day] += sales[day][product];

    for (int product = 0; product < PRODUCTS; product++)
        for (int day = 0; day < DAYS; day++)
            by_product[product] += sales[day][product];
}

static void audit(void)
{
    pthread_rwlock_wrlock(&books);
    add_up_sales();
    pthread_rwlock_unlock(&books);
}

static void load_sales(void)
{
    for (int day = 0; day < DAYS; day++)
        for (int product = 0; product < PRODUCTS; product++)
            sales[day][product] = day ^ product;
}

int main(void)
{
    static char names[TILLS][8] = {"till-1", "till-2"};
    pthread_t tills[TILLS];
    load_sales();
    for (int i = 0; i < TILLS; i++)
        pthread_create(&tills[i], NULL, serve, names[i]);

    usleep(1500000);
    audit();
    usleep(1500000);

    is_closed = 1;
    for (int i = 0; i < TILLS; i++)
        pthread_join(tills[i], NULL);
    printf("%lu %lu %lu\n", takings + 0, by_day[1], by_product[1]);
    return 0;
}
