// test says: not simulated: Thrust
// test exit: 2
#include <thrust/device_vector.h>
int main() {
    thrust::device_vector<int> v(4); // here
}
