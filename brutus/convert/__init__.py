"""Penn trees and PropBank to a converted CCGbank."""
