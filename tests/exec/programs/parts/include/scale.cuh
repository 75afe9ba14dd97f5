#pragma once
void scale(int* v, int n);
int sum_on_host(const int* v, int n);
