"""The paper's studies. They import the library, and the library never imports them."""
