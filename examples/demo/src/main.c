int is_number(const char *text);

int main(int count, char **words) { return !(count == 2 && is_number(words[1])); }
