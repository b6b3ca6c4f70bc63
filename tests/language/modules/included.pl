% A text for loading.pl to include.

included(yes).
