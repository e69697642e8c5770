"""What `goldgate gate` is made of. It talks to a server, and needs no database or home folder."""
