"""What tests share: throwaway servers, and a project to work in."""
